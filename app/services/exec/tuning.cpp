#include "app/services/exec/tuning.hpp"

#include "app/services/exec/agenda.hpp"
#include "app/services/exec/derive.hpp"
#include "app/services/exec/reasons.hpp"
#include "app/services/exec/tallied.hpp"
#include "app/services/queue/machine_locks.hpp"
#include "app/services/queue/shortfall.hpp"
#include "engine/core/protocol/board.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace splitpoint::exec {
namespace {

Policy policy_so_far(const db::Store& store, const Hardware& hardware,
                     const std::vector<std::string>& devices) {
    try {
        return derive_policy(store, hardware, devices);
    } catch (const NoPolicy&) {
        return {};
    }
}

/// Stops the run when the user asks for that, or when the step's patience ends.
Run run_step(db::Store& store, const Agenda::Step& step, SessionOptions options) {
    std::stop_source stop;
    const std::stop_callback relay(options.stop, [&] { stop.request_stop(); });
    const std::jthread alarm([&](const std::stop_token& ended) {
        pause_for(std::chrono::duration<double>(step.patience_s), ended);
        stop.request_stop();
    });
    options.stop = stop.get_token();
    options.return_timelines = false;
    return run_plan(store, step.plan, options);
}

/// Empty if there was none. A run that is stopped has only run out of time.
std::string trouble_of(const Run& run) {
    if (run.status == RunStatus::stopped) {
        return "";
    }
    const auto skipped = std::ranges::find(run.points, PointStatus::skipped, &Point::status);
    const std::string trouble = shortfall(run, run.status, run.message, 0);
    const std::string cause = trouble.empty() && run.plan.goal != Goal::find && skipped != run.points.end()
                                  ? skipped->message
                                  : trouble;
    return cause.empty() ? "" : fmt::format("run {}: {}", run.id, cause);
}

std::string stored_text(const std::vector<RunId>& runs) {
    if (runs.empty()) {
        return "Tuning measured nothing.";
    }
    if (runs.size() > 2 && runs.back() - runs.front() + 1 == std::ssize(runs)) {
        return fmt::format("Tuning measured runs {} to {}.", runs.front(), runs.back());
    }
    std::vector<std::string> ids(runs.size());
    std::ranges::transform(runs, ids.begin(), [](RunId id) { return std::to_string(id); });
    return fmt::format("Tuning measured run{} {}.", ids.size() > 1 ? "s" : "", analysis::listed(ids));
}

std::string tuning_sentence(const Tuning& tuning, const std::string& device,
                            const std::vector<Subject>& lacks) {
    return joined(
        {stored_text(tuning.runs),
         lacks.empty() ? "" : fmt::format("It left out {}, which {} lacks.", subjects_text(lacks), device),
         tuning.unmeasured.empty() ? ""
                                   : "There was no time for " + subjects_text(tuning.unmeasured) +
                                         ". Tuning again goes on with those.",
         tuning.trouble.empty() ? "" : "It is incomplete: " + tuning.trouble + "."},
        " ");
}

} // namespace

std::optional<std::string> why_not_tunable(const Profile& profile) {
    if (std::ranges::any_of(profile.calls, is_worth_measuring)) {
        return std::nullopt;
    }
    return std::ranges::any_of(profile.calls, profiles::is_taken)
               ? "the calls that exec could take are each too brief to repay handing them over"
               : "the program called no routine that exec takes";
}

std::optional<DeviceInfo> tuning_accelerator(const Hardware& hardware,
                                             const std::vector<std::string>& asked) {
    for (const std::string& id : asked.empty() ? hardware.default_devices : asked) {
        std::optional<DeviceInfo> device = find_device(hardware, id);
        if (device && (asked.empty() ? is_gpu(*device) : !is_cpu(id))) {
            return device;
        }
    }
    return std::nullopt;
}

std::vector<std::string> tuning_devices(const Hardware& hardware, const std::vector<std::string>& asked) {
    if (asked.empty()) {
        const std::optional<DeviceInfo> gpu = tuning_accelerator(hardware, asked);
        if (!gpu) {
            throw InputError(
                "the machine has no usable GPU; tune on one that has, or name devices with --devices");
        }
        return {cpu_id, gpu->id};
    }
    if (asked.size() != 2 || std::ranges::count(asked, cpu_id) != 1) {
        throw InputError("tuning sets the CPU against one accelerator; name them, such as cpu,cuda:0");
    }
    require_devices(hardware, asked);
    return asked;
}

Tuning tune(db::Store& store, const TuningOrder& order, SessionOptions options) {
    const std::vector<std::string> devices = tuning_devices(order.hardware, order.devices);
    const DeviceInfo accelerator = tuning_accelerator(order.hardware, devices).value_or(DeviceInfo());
    const Policy known = policy_so_far(store, order.hardware, devices);
    std::vector<Need> needs = order.profiled
                                  ? program_needs(profile_in(*order.profiled), order.limit_s, known)
                                  : general_needs(order.hardware, accelerator, known);
    std::vector<Subject> lacks;
    for (const Need& need : needs) {
        if (!lack_of(accelerator, need.subject).empty()) {
            lacks.push_back(need.subject);
        }
    }
    std::erase_if(needs, [&](const Need& need) { return std::ranges::count(lacks, need.subject) > 0; });
    Agenda agenda(needs, order.hardware, accelerator, devices);

    const auto turn = wait_for_turn(store, options);
    const double end_s = offload::clock_s() + order.limit_s;
    const auto left_s = [end_s] { return std::max(end_s - offload::clock_s(), 0.0); };
    std::string subject;
    options.on_event = [&, on_event = options.on_event](const Event& update) {
        if (const auto* progress = std::get_if<event::Progress>(&update); progress != nullptr && on_event) {
            on_event(
                event::Progress{1 - left_s() / order.limit_s, left_s(), subject + ", " + progress->activity});
        }
    };
    Tuning tuning;
    while (std::optional<Agenda::Step> step = agenda.next(left_s())) {
        step->plan.name = order.profiled ? fmt::format("Tuning for run {}", order.profiled->id) : "Tuning";
        subject = subjects_text({step->subject});
        const double start_s = offload::clock_s();
        std::string trouble;
        try {
            const Run run = run_step(store, *step, options);
            if (run.id != 0) {
                tuning.runs.push_back(run.id);
            }
            trouble = trouble_of(run);
            agenda.learn(run, offload::clock_s() - start_s);
        } catch (const InputError& refusal) {
            trouble = subject + ": " + refusal.what();
        }
        if (options.stop.stop_requested()) {
            tuning.trouble = "it was stopped";
            break;
        }
        tuning.trouble = tuning.trouble.empty() ? trouble : tuning.trouble;
    }
    for (const Subject& each : agenda.unmeasured()) {
        if (!options.stop.stop_requested() && std::ranges::count(tuning.unmeasured, each) == 0) {
            tuning.unmeasured.push_back(each);
        }
    }
    tuning.ran_out_of_time = !tuning.unmeasured.empty() && agenda.ran_out_of_time();
    tuning.sentence = tuning_sentence(tuning, accelerator.id, lacks);
    return tuning;
}

} // namespace splitpoint::exec
