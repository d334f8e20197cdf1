#include "app/session/session.hpp"

#include "app/session/conversation.hpp"
#include "db/store.hpp"
#include "engine/analysis/curves.hpp"
#include "engine/analysis/differences.hpp"
#include "engine/plan/format.hpp"
#include "engine/plan/validate.hpp"
#include "engine/types/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace splitpoint {
namespace {

void commit_and_tell(db::Recording& recording, const std::vector<Event>& events,
                     const SessionOptions& options) {
    db::Batch batch;
    for (const Event& event : events) {
        if (const auto* point = std::get_if<Point>(&event)) {
            std::erase_if(batch.points, [&](const Point& earlier) { return earlier.id == point->id; });
            batch.points.push_back(*point);
        } else if (const auto* study = std::get_if<Study>(&event)) {
            batch.studies.push_back(*study);
        } else if (const auto* warning = std::get_if<Warning>(&event)) {
            batch.warnings.push_back(*warning);
        }
    }
    if (!batch.points.empty() || !batch.studies.empty() || !batch.warnings.empty()) {
        recording.save(batch);
    }
    if (options.on_event) {
        std::ranges::for_each(events, std::cref(options.on_event));
    }
}

void announce(const db::Store& store, RunId id, const SessionOptions& options) {
    if (options.on_started) {
        options.on_started(store.load(id));
    }
}

Run run_to_return(const db::Store& store, RunId id, const SessionOptions& options) {
    return store.load(id, options.return_timelines ? db::Timelines::load : db::Timelines::skip);
}

Plan plan_of_extension(const Run& run, const Extension& extension) {
    if (extension.shares.empty()) {
        throw InputError("there are no shares to add");
    }
    Plan plan = run.plan;
    for (const Shape& shape : extension.sizes) {
        if (std::ranges::count(plan.sizes, shape) == 0) {
            throw InputError(fmt::format("run {} has no size {}", run.id, format_shape(shape)));
        }
    }
    if (!extension.sizes.empty()) {
        plan.sizes = extension.sizes;
    }
    plan.goal = Goal::sweep;
    plan.strategies = {Strategy::static_split};
    plan.shares = extension.shares;
    plan.reuse = false;
    validate(plan);
    return plan;
}

void require_same_conditions(const Run& run, const Plan& plan, const event::Started& now) {
    auto changes =
        analysis::hardware_differences(run.hardware.value_or(Hardware{}), now.hardware, plan.devices);
    if (now.version != run.version) {
        changes.push_back({"Splitpoint's version", run.version, now.version});
    }
    if (now.plan.sizes != plan.sizes) {
        changes.push_back({"the operands' size", spell_sizes(plan.sizes), spell_sizes(now.plan.sizes)});
    }
    if (!changes.empty()) {
        throw InputError(
            printable(fmt::format("no points can join run {}: {} was {} and is now {}; run it again instead",
                                  run.id, changes[0].what, changes[0].before, changes[0].after)));
    }
}

/// The stored model made its predictions before the new points existed, which makes them a fair test of it.
bool would_replace_study(const Run& run, const Event& event) {
    const auto* study = std::get_if<Study>(&event);
    return study != nullptr && analysis::study_of(run, study->shape) != nullptr;
}

} // namespace

std::vector<std::string> local_worker() {
    return {std::filesystem::read_symlink("/proc/self/exe").replace_filename("splitpoint-worker").string()};
}

Hardware detect_hardware(const SessionOptions& options) {
    auto hardware = Conversation({}, options).detected();
    if (!hardware) {
        throw WorkerError("stopped while looking for devices");
    }
    return std::move(*hardware);
}

Run run_plan(db::Store& store, const Plan& plan, const SessionOptions& options) {
    if (plan.goal == Goal::multiply) {
        throw InputError("a plan whose goal is multiply is not an experiment; use the multiply command");
    }
    validate(plan);
    Conversation conversation({.plan = anchored(plan)}, options);
    const auto started = conversation.started();
    if (!started) {
        return {.status = RunStatus::stopped, .plan = plan};
    }
    db::Recording recording = store.begin(started->plan, started->hardware, started->version);
    announce(store, recording.id(), options);
    const Ending ending =
        conversation.follow([&](const auto& events) { commit_and_tell(recording, events, options); });
    recording.finish(ending.status, ending.message);
    return run_to_return(store, recording.id(), options);
}

std::vector<Shares> shares_between(double low, double high, int count) {
    std::vector<Shares> shares;
    for (int step = 1; step <= count; ++step) {
        shares.push_back({std::round(std::lerp(low, high, step / (count + 1.0)) * 1e9) / 1e9});
    }
    return shares;
}

std::optional<std::string> why_not_extendable(const Run& run) {
    if (!run.source.empty() || !run.hardware) {
        return fmt::format("run {} was imported, so no measured points can join it", run.id);
    }
    if (run.status == RunStatus::running) {
        return fmt::format("run {} is still running", run.id);
    }
    if (run.plan.devices.size() < 2) {
        return fmt::format("run {} is on one device, so it has no shares to refine", run.id);
    }
    return std::nullopt;
}

Extended extend_run(db::Store& store, RunId id, const Extension& extension, const SessionOptions& options) {
    const Run run = store.load(id, db::Timelines::skip);
    if (const auto reason = why_not_extendable(run)) {
        throw InputError(*reason);
    }
    const Plan plan = plan_of_extension(run, extension);
    const int first_id = run.points.empty() ? 0 : run.points.back().id + 1;

    // The run is reopened only once the worker has agreed, so that a refusal leaves it untouched.
    Conversation conversation({plan, first_id}, options);
    Ending ending{RunStatus::stopped};
    if (const auto started = conversation.started()) {
        require_same_conditions(run, plan, *started);
        db::Recording recording = store.reopen(id);
        if (recording.first_point_id() != first_id) {
            recording.finish(run.status, run.message);
            throw InputError(
                fmt::format("run {} has just been given points by another program; try again", id));
        }
        announce(store, id, options);
        ending = conversation.follow([&](std::vector<Event>& events) {
            std::erase_if(events, [&](const Event& event) { return would_replace_study(run, event); });
            commit_and_tell(recording, events, options);
        });
        recording.finish(run.status, run.message);
    }
    return {run_to_return(store, id, options), ending.status, ending.message, first_id};
}

} // namespace splitpoint
