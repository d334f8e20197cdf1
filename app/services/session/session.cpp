#include "app/services/session/session.hpp"

#include "app/services/session/recorder.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace splitpoint {
namespace {

constexpr double settling_tolerance = 0.01;
constexpr double settling_budget_s = 40;

/// Those of the plan's methods that have a curve. One that is for the CPU alone has its only point already.
std::vector<Method> methods_with_shares(const Plan& plan) {
    std::vector<Method> methods;
    for (const Setting& variant : variants_for(plan, plan.sizes.empty() ? Shape() : plan.sizes.front())) {
        const MethodTraits* method = find_method(plan, variant.method);
        if (method != nullptr && !method->cpu_only && std::ranges::count(methods, variant.method) == 0) {
            methods.push_back(variant.method);
        }
    }
    return methods;
}

Plan plan_of_extension(const Run& run, const Extension& extension) {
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
    if (extension.shares.empty()) {
        plan.samples = 0;
        plan.tolerance = std::min(plan.tolerance, settling_tolerance);
        plan.budget_s = std::max(plan.budget_s, settling_budget_s);
        std::erase_if(plan.sizes,
                      [&](const Shape& shape) { return !analysis::verdict_of(run, shape).needs_samples; });
        if (plan.sizes.empty()) {
            throw InputError(fmt::format("run {} has no unclear answer{} that more samples would settle",
                                         run.id, extension.sizes.empty() ? "" : " at these sizes"));
        }
    } else {
        plan.methods = methods_with_shares(plan);
    }
    validate(plan);
    return plan;
}

template <class T>
void include(std::vector<T>& values, const T& value) {
    if (std::ranges::count(values, value) == 0) {
        values.insert(values.begin(), value);
    }
}

/// The machine may be faster or slower by now, so new shares are sampled in turn with each size's leaders.
Addition beside_leaders(const Run& run, const Plan& asked) {
    Addition addition{.plan = asked};
    std::map<Shape, std::vector<Setting>> wanted;
    for (const Shape& shape : asked.sizes) {
        if (!asked.shares.empty()) {
            wanted[shape] = settings_for(asked, shape);
        }
        for (const Point* point : analysis::leaders_of(run, shape)) {
            Setting leader = point->setting;
            if (leader.strategy == Strategy::dynamic) {
                include(addition.plan.strategies, leader.strategy);
            } else {
                include(addition.plan.shares, leader.shares);
                leader.shares = shares_per_device(leader.shares, asked.devices.size());
            }
            wanted[shape].push_back(std::move(leader));
        }
    }
    validate(addition.plan);
    for (const Shape& shape : asked.sizes) {
        std::ranges::copy_if(
            settings_for(addition.plan, shape), std::back_inserter(addition.skip),
            [&](const Setting& setting) { return std::ranges::count(wanted[shape], setting) == 0; });
    }
    return addition;
}

/// The stored model made its predictions before the new points existed, which makes them a fair test of it.
void keep_studies(const Run& run, std::vector<Event>& events) {
    std::erase_if(events, [&](const Event& event) {
        const auto* study = std::get_if<Study>(&event);
        return study != nullptr && analysis::study_of(run, study->shape) != nullptr;
    });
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
    return record_new_run(store, plan, options);
}

std::vector<Shares> shares_between(double low, double high, int count) {
    std::vector<Shares> shares;
    for (int step = 1; step <= count; ++step) {
        shares.push_back({std::round(std::lerp(low, high, step / (count + 1.0)) * 1e9) / 1e9});
    }
    return shares;
}

std::optional<std::string> why_not_extendable(const Run& run) {
    if (run.profile) {
        return fmt::format("run {} holds a profile, so it has no shares to refine", run.id);
    }
    if (!run.source.empty() || !run.hardware) {
        return fmt::format("run {} was imported, so no measured points can join it", run.id);
    }
    if (run.status == RunStatus::running) {
        return fmt::format("run {} is still running", run.id);
    }
    if (run.plan.goal == Goal::probe) {
        return fmt::format("run {} holds probes, so it has no shares to refine", run.id);
    }
    if (!run.plan.methods.empty() && methods_with_shares(run.plan).empty()) {
        return fmt::format("the method of run {} is for the CPU alone, so it has no shares to refine",
                           run.id);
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
    Addition addition = beside_leaders(run, plan_of_extension(run, extension));
    addition.points_only = true;
    addition.adapt = [&](std::vector<Event>& events) { keep_studies(run, events); };
    return record_addition(store, run, addition, options);
}

} // namespace splitpoint
