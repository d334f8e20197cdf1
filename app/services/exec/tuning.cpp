#include "app/services/exec/tuning.hpp"

#include "app/services/exec/forecast.hpp"
#include "app/services/exec/tallied.hpp"
#include "app/services/queue/machine_locks.hpp"
#include "app/services/queue/shortfall.hpp"
#include "engine/core/protocol/routines.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <thread>

namespace splitpoint::exec {
namespace {

constexpr std::size_t most_tuned_shapes = 6;
/// Of the time in calls that may gain.
constexpr double enough_covered = 0.95;
/// A search calibrates, checks and samples, which takes about as long as so many calls on the CPU.
constexpr double calls_for_a_search = 20;

/// Calls of nearly one shape. Each side is the least among them, so that all reach its rule.
struct ShapeClass {
    std::string_view workload;
    Precision precision = Precision::f64;
    Shape least;
    double seconds = 0;
    double volume = 0; ///< Of all its calls.
};

/// The most seconds first.
std::vector<ShapeClass> weightiest_classes(const Profile& profile) {
    std::map<std::tuple<std::string_view, Precision, std::array<int, 3>>, ShapeClass> by_key;
    double total_s = 0;
    for (const CallGroup& calls : profile.calls) {
        if (!may_gain(calls)) {
            continue;
        }
        const std::string_view workload = "gemm";
        ShapeClass& alike = by_key
                                .try_emplace({workload, calls.precision, class_of(calls.shape)},
                                             ShapeClass{workload, calls.precision, calls.shape})
                                .first->second;
        for (const auto side : {&Shape::m, &Shape::n, &Shape::k}) {
            alike.least.*side = std::min(alike.least.*side, calls.shape.*side);
        }
        alike.seconds += calls.seconds;
        alike.volume += static_cast<double>(calls.count) * volume(calls.shape);
        total_s += calls.seconds;
    }
    std::vector<ShapeClass> classes;
    classes.reserve(by_key.size());
    for (const auto& [key, alike] : by_key) {
        classes.push_back(alike);
    }
    std::ranges::stable_sort(classes, std::greater{}, &ShapeClass::seconds);
    std::size_t kept = 0;
    for (double covered_s = 0;
         kept < std::min(classes.size(), most_tuned_shapes) && covered_s < enough_covered * total_s;) {
        covered_s += classes[kept++].seconds;
    }
    classes.resize(kept);
    return classes;
}

Shape affordable_shape(const ShapeClass& alike, double allowed_s) {
    const double search_s = calls_for_a_search * alike.seconds * volume(alike.least) / alike.volume;
    const double scale = std::min(std::cbrt(allowed_s / search_s), 1.0);
    const auto scaled = [scale](std::int64_t side) {
        return std::min<std::int64_t>(side, std::max(std::llround(scale * static_cast<double>(side)), 1LL));
    };
    return {scaled(alike.least.m), scaled(alike.least.n), scaled(alike.least.k)};
}

} // namespace

std::optional<std::string> why_not_tunable(const Profile& profile) {
    if (std::ranges::any_of(profile.calls, may_gain)) {
        return std::nullopt;
    }
    return std::ranges::any_of(profile.calls, profiles::is_taken)
               ? "the calls that exec could take are each too brief to repay handing them over"
               : "the program called no routine that exec takes";
}

std::vector<std::string> tuning_devices(const Hardware& hardware, const std::vector<std::string>& asked) {
    if (asked.empty()) {
        const auto gpu = std::ranges::find_first_of(hardware.default_devices, hardware.devices,
                                                    [](const std::string& id, const DeviceInfo& device) {
                                                        return device.id == id && is_gpu(device);
                                                    });
        if (gpu == hardware.default_devices.end()) {
            throw InputError(
                "the machine has no usable GPU; tune on one that has, or name devices with --devices");
        }
        return {cpu_id, *gpu};
    }
    if (asked.size() != 2 || std::ranges::count(asked, cpu_id) != 1) {
        throw InputError("tuning sets the CPU against one accelerator; name them, such as cpu,cuda:0");
    }
    require_devices(hardware, asked);
    return asked;
}

std::vector<Plan> tuning_plans(const Run& profiled, const std::vector<std::string>& devices, double limit_s) {
    const std::vector<ShapeClass> classes = weightiest_classes(profile_in(profiled));
    std::vector<Plan> plans;
    for (const ShapeClass& alike : classes) {
        const double allowed_s = limit_s / static_cast<double>(classes.size());
        auto plan = std::ranges::find_if(plans, [&](const Plan& each) {
            return each.workload == alike.workload && each.precision == alike.precision;
        });
        if (plan == plans.end()) {
            plan = plans.insert(plan, {.name = fmt::format("Tuning for run {}", profiled.id),
                                       .goal = Goal::find,
                                       .workload = std::string(alike.workload),
                                       .precision = alike.precision,
                                       .devices = devices,
                                       .memory = MemoryMode::pageable,
                                       .budget_s = std::min(allowed_s / 3, Plan().budget_s)});
        }
        if (const Shape shape = affordable_shape(alike, allowed_s);
            std::ranges::count(plan->sizes, shape) == 0) {
            plan->sizes.push_back(shape);
        }
    }
    return plans;
}

Tuning tune(db::Store& store, const std::vector<Plan>& plans, double limit_s, SessionOptions options) {
    const auto turn = wait_for_turn(store, options);
    const std::stop_token by_user = options.stop;
    std::stop_source stop;
    const std::stop_callback relay(by_user, [&] { stop.request_stop(); });
    const std::jthread alarm([&](const std::stop_token& ended) {
        pause_for(std::chrono::duration<double>(limit_s), ended);
        stop.request_stop();
    });
    options.stop = stop.get_token();
    options.return_timelines = false;
    Tuning tuning;
    for (const Plan& plan : plans) {
        const Run run = run_plan(store, plan, options);
        if (run.id != 0) {
            tuning.runs.push_back(run.id);
        }
        if (run.status == RunStatus::stopped) {
            tuning.ran_out_of_time = !by_user.stop_requested();
            tuning.trouble = tuning.ran_out_of_time ? tuning.trouble : "it was stopped";
            break;
        }
        if (const std::string trouble = shortfall(run, run.status, run.message, 0); !trouble.empty()) {
            tuning.trouble = fmt::format("run {}: {}", run.id, trouble);
        }
    }
    return tuning;
}

std::string tuning_text(const Tuning& tuning) {
    std::vector<std::string> ids(tuning.runs.size());
    std::ranges::transform(tuning.runs, ids.begin(), [](RunId id) { return std::to_string(id); });
    std::string text = ids.empty() ? "Tuning measured nothing."
                                   : fmt::format("Tuning measured run{} {}.", ids.size() > 1 ? "s" : "",
                                                 analysis::listed(ids));
    if (tuning.ran_out_of_time) {
        text += " Its time ran out, so only the sizes that it finished count; allow it longer for the rest.";
    }
    return tuning.trouble.empty() ? text : text + " It is incomplete: " + tuning.trouble + ".";
}

} // namespace splitpoint::exec
