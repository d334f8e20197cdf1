#include "app/services/session/recorder.hpp"

#include "app/services/session/scribe.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/version.hpp"
#include "engine/results/analysis/differences.hpp"
#include "engine/results/analysis/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace splitpoint {
namespace {

Warning other_version(const std::string& version) {
    return {"other-version",
            fmt::format("The other machine has Splitpoint {} and this one {}, so it may have ignored newer "
                        "settings. Unpack this version's portable archive there.",
                        in_quotes(version), in_quotes(product_version()))};
}

Warning other_host(const std::string& before, const std::string& now) {
    return {
        "several-hosts",
        fmt::format("The run began on {} and was continued on {}, which is of the same kind. A step between "
                    "earlier and later points may be a difference between the two.",
                    before, now)};
}

void require_same_conditions(const Run& run, const Plan& plan, const event::Started& now) {
    auto changes =
        analysis::hardware_differences(run.hardware.value_or(Hardware{}), now.hardware, plan.devices);
    const std::string_view subject = changes.empty() ? "" : "the hardware has changed; ";
    if (now.version != run.version) {
        changes.push_back({"Splitpoint's version", run.version, now.version});
    }
    if (now.plan.sizes != plan.sizes) {
        changes.push_back({"the operands' size", spell_sizes(plan.sizes), spell_sizes(now.plan.sizes)});
    }
    if (!changes.empty()) {
        throw InputError(printable(
            fmt::format("no points can join run {}: {}{} was {} and is now {}; run it again instead", run.id,
                        subject, changes[0].what, changes[0].before, changes[0].after)));
    }
}

/// A worker judges the noise of its own points alone, which may no longer be the run's fastest.
void review_noise(db::Recording& recording, const Run& run) {
    std::map<Shape, std::vector<Point>> sizes;
    for (const Point& point : run.points) {
        sizes[point.setting.shape].push_back(point);
    }
    db::Batch batch;
    for (const auto& [shape, points] : sizes) {
        std::ranges::copy_if(analysis::sampling_warnings(points, run.plan),
                             std::back_inserter(batch.warnings),
                             [](const Warning& warning) { return warning.code == "noise"; });
    }
    if (batch.warnings.empty()) {
        recording.withdraw("noise");
    } else {
        recording.save(batch);
    }
}

} // namespace

Run record_new_run(db::Store& store, const Plan& plan, const SessionOptions& options) {
    Conversation conversation({.plan = anchored(plan)}, options);
    const auto started = conversation.started();
    if (!started) {
        return {.status = RunStatus::stopped, .plan = plan};
    }
    const bool remote = options.remote && !options.remote->via.empty();
    db::Recording recording = store.begin(started->plan, started->hardware, started->version,
                                          remote ? options.remote : std::nullopt);
    Scribe scribe(store, recording, options, Scribe::Commit::at_once);
    const auto measure = [&] {
        if (remote && started->version != product_version()) {
            scribe.take({other_version(started->version)});
        }
        Ending ending = conversation.follow([&](const auto& events) { scribe.take(events); });
        recording.finish(ending.status, ending.message);
        return ending;
    };
    return scribe.record(measure).run;
}

Extended record_addition(db::Store& store, const Run& run, const Addition& addition, SessionOptions options) {
    if (!options.remote) {
        options.remote = run.remote;
    }
    const int first_id = run.points.empty() ? 0 : run.points.back().id + 1;

    // The run is reopened only once the worker has agreed, so that a refusal leaves it untouched.
    Conversation conversation({.plan = addition.plan,
                               .first_point_id = first_id,
                               .skip = addition.skip,
                               .points_only = addition.points_only},
                              options);
    const auto started = conversation.started();
    if (!started) {
        return {store.load(run.id, options.return_timelines ? db::Timelines::load : db::Timelines::skip),
                RunStatus::stopped, "", first_id};
    }
    require_same_conditions(run, addition.plan, *started);
    const db::RunSummary before = store.summary(run.id);
    db::Recording recording = store.reopen(run.id);
    if (recording.first_point_id() != first_id || before.duration_s != run.duration_s) {
        recording.finish(before.status, before.message);
        throw InputError(
            fmt::format("run {} has just been given points by another program; try again", run.id));
    }
    Scribe scribe(store, recording, options,
                  addition.completes_run ? Scribe::Commit::at_once : Scribe::Commit::by_size);
    return scribe.record([&] {
        if (run.hardware && run.hardware->host != started->hardware.host) {
            scribe.take({other_host(run.hardware->host, started->hardware.host)});
        }
        Ending ending = conversation.follow([&](std::vector<Event>& events) {
            addition.adapt(events);
            scribe.take(events);
        });
        if (std::vector<Event> last; ending.status == RunStatus::done) {
            addition.conclude(last);
            scribe.take(last);
            scribe.end_size();
            review_noise(recording, store.load(run.id, db::Timelines::skip));
        }
        const Ending stored = addition.completes_run ? ending : Ending{run.status, run.message};
        recording.finish(stored.status, stored.message);
        return ending;
    });
}

} // namespace splitpoint
