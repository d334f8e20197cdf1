#include "app/services/estimate/estimate.hpp"

#include "app/services/estimate/guessed_cost.hpp"
#include "db/store.hpp"
#include "engine/core/matrices/matrix_file.hpp"
#include "engine/core/matrices/product_shape.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/sampling.hpp"
#include "engine/core/plan/tradeoff.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/limits.hpp"
#include "engine/runtime/schedule/simulator.hpp"
#include "kernels/api/device_id.hpp"
#include "kernels/api/slices.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint {
namespace {

using namespace sampling;

constexpr double calibration_s = 0.5;
constexpr double memory_bytes_per_s = 100e9; ///< Few CPUs read faster.

/// Of emulation, as a multiple of the native rate. It takes about 15 integer products, which a CPU without
/// matrix units does no faster than one in f64, and a consumer card 20 times faster than all of them.
constexpr Interval emulating_cpu{1.0 / 16, 1.5};
constexpr Interval emulating_accelerator{1.0 / 3, 20};

DeviceInfo usable_device(const Hardware& hardware, const std::string& id, const Plan& plan) {
    require_devices(hardware, plan.devices);
    DeviceInfo device = find_device(hardware, id).value();
    if (const auto lack = device.unsupported.find(plan.precision); lack != device.unsupported.end()) {
        throw InputError(
            fmt::format("{} cannot compute in {}: {}", id, name_of(plan.precision), lack->second));
    }
    return device;
}

/// Its own, or else that of another part of its card, whose rate follows the compute units.
std::optional<DeviceCost> calibrated_cost(const DeviceInfo& device, const DeviceInfo& whole,
                                          const KnownCosts& known) {
    if (const auto own = known.find(device.id); own != known.end()) {
        return own->second.cost;
    }
    for (const auto& [id, part] : known) {
        const int units = kernels::is_slice(id) ? kernels::slice_size_of(id) : whole.compute_units;
        if (kernels::whole_device_of(id) == whole.id && units > 0 && device.compute_units > 0) {
            DeviceCost cost = part.cost;
            cost.gflops *= static_cast<double>(device.compute_units) / units;
            return cost;
        }
    }
    return std::nullopt;
}

/// The CPU's rate follows its threads.
double thread_factor(const DeviceInfo& device, const CpuInfo& cpu, const Plan& plan,
                     const KnownCosts& known) {
    const auto own = known.find(device.id);
    if (!is_cpu(device.id) || own == known.end() || own->second.threads == 0) {
        return 1;
    }
    return static_cast<double>(working_threads(device, cpu, plan)) /
           working_threads(device, cpu, {.threads = own->second.threads});
}

/// Each device's time for all of the work.
std::vector<double> whole_times(const std::vector<DeviceCost>& costs, const Demand& demand) {
    std::vector<double> times(costs.size());
    std::ranges::transform(costs, times.begin(), [&](const DeviceCost& cost) {
        const double computing_s = demand.flops / cost.gflops / 1e9;
        if (cost.upload_bytes_per_s == 0 || cost.download_bytes_per_s == 0) {
            return std::max(computing_s,
                            std::max(demand.input_bytes, demand.output_bytes) / memory_bytes_per_s);
        }
        return schedule::simulate_pipeline(demand.input_bytes / cost.upload_bytes_per_s, computing_s,
                                           demand.output_bytes / cost.download_bytes_per_s,
                                           schedule::usual_duplex);
    });
    return times;
}

/// With no shares, the devices finish together.
double execution_s(const std::vector<double>& shares, const std::vector<DeviceCost>& costs,
                   const std::vector<double>& whole_s) {
    double slowest = 0;
    double together = 0;
    for (std::size_t device = 0; device < costs.size(); ++device) {
        together += 1 / whole_s[device];
        if (device < shares.size()) {
            slowest = std::max(slowest, costs[device].fixed_s + whole_s[device] * shares[device]);
        }
    }
    return shares.empty() ? 1 / together : slowest;
}

/// A short sample follows an untimed execution.
double sample_s(double execution_s) {
    return execution_s < warmed_below_s ? 2 * execution_s : execution_s;
}

/// `hope` picks an end of the range of emulation's rates.
Interval size_s(const Plan& plan, const Shape& shape, const std::vector<Setting>& settings,
                const std::vector<DeviceCost>& costs, double Interval::*hope) {
    const Demand demand = kind_of(plan).demand(plan, shape);
    Demand transfers = demand; // A shortcut leaves little else.
    transfers.flops = 0;
    const std::vector<double> whole_s = whole_times(costs, demand);
    const std::vector<double> shortcut_s = whole_times(costs, transfers);
    std::vector<DeviceCost> emulating = costs;
    for (std::size_t device = 0; device < costs.size(); ++device) {
        emulating[device].gflops *=
            (is_cpu(plan.devices[device]) ? emulating_cpu : emulating_accelerator).*hope;
    }
    const std::vector<double> emulated_s = whole_times(emulating, demand);
    double once_s = 0;
    double round_s = 0;
    for (const Setting& setting : settings) {
        const std::vector<double>& unless_emulated = is_shortcut(plan, setting.method) ? shortcut_s : whole_s;
        const double seconds =
            execution_s(setting.shares, costs, asks_for_emulation(setting) ? emulated_s : unless_emulated);
        once_s += seconds;
        round_s += sample_s(seconds);
    }
    const double best_s = execution_s({}, costs, whole_s);
    double budget_s = plan.budget_s;
    if (plan.goal == Goal::find) {
        // A search stays near the shares at which the devices finish together.
        budget_s = 0;
        for (const double seconds : {allows_native(plan) ? best_s : 0,
                                     allows_emulation(plan) ? execution_s({}, costs, emulated_s) : 0}) {
            once_s += 1.5 * limits::find_shares * seconds;
            round_s += 1.5 * limits::find_shares * sample_s(seconds);
            budget_s = std::min(plan.budget_s, budget_s + (seconds > 0 ? search_budget_s(plan, seconds) : 0));
        }
    }
    const auto sampling_s = [&](int samples) {
        return plan.samples > 0
                   ? plan.samples * round_s
                   : std::max(fewest_samples * round_s, std::min(samples * round_s, round_s + budget_s));
    };
    const bool splits = costs.size() > 1;
    const double before_s =
        host_bytes(plan, shape) / 2e9 + (splits ? calibration_s : 0) + untimed_executions * once_s;
    const double fresh_s =
        splits ? std::min(budget_s * fresh_budget, 2 * most_fresh_samples * sample_s(best_s)) : 0;
    const double least_s = before_s + std::max(sampling_s(enough_to_stop),
                                               std::min(shortest_sampling_s, sampling_s(most_samples)));
    // Rates are never quite those of the calibration.
    return {least_s, std::max(1.5 * least_s, before_s + sampling_s(most_samples) + fresh_s)};
}

/// Of time against error. Emulation and lower precisions may take much less time than native arithmetic.
Interval tradeoff_s(const Plan& plan, const Shape& shape, const std::vector<DeviceCost>& least,
                    const std::vector<DeviceCost>& most) {
    if (!tradeoff::is_studied(plan)) {
        return {};
    }
    constexpr double alternatives = 5 + tradeoff::ladder.size();
    const auto round_s = [&](const std::vector<DeviceCost>& costs, double part) {
        return alternatives *
               sample_s(part * std::ranges::min(whole_times(costs, kind_of(plan).demand(plan, shape))));
    };
    const auto total_s = [&](double each_s, int samples) {
        const double sampling_s = std::min(samples * each_s, tradeoff::sampling_budget * plan.budget_s);
        return each_s +
               (plan.samples > 0 ? plan.samples * each_s : std::max(fewest_samples * each_s, sampling_s));
    };
    // About half of the alternatives are as slow as emulation can be.
    const bool has_cuda = std::ranges::count(plan.devices, DeviceKind::cuda, device_kind) > 0;
    const double slowest = 0.5 / (has_cuda ? emulating_accelerator : emulating_cpu).low;
    return {total_s(round_s(least, 0.25), enough_to_stop),
            total_s(round_s(most, slowest), tradeoff::most_samples) + alternatives * calibration_s +
                host_bytes(tradeoff::rounded(plan), shape) / 2e9};
}

Shape shape_of_files(const Plan& plan) {
    if (kind_of(plan).product != nullptr) {
        return product_shape(plan);
    }
    const MatrixInfo stored = inspect_matrix(plan.a_file, plan.precision);
    return {stored.rows, kind_of(plan).dimensions > 1 ? stored.columns : 0};
}

} // namespace

KnownCosts costs_of(const Run& run) {
    KnownCosts known;
    double largest = 0;
    for (const Study& study : run.studies) {
        if (!study.model || !allows_native(run.plan) || volume(study.shape) < largest) {
            continue;
        }
        largest = volume(study.shape);
        const std::vector<DeviceCost>& costs = study.model->devices;
        for (std::size_t device = 0; device < std::min(costs.size(), run.plan.devices.size()); ++device) {
            if (costs[device].gflops > 0) {
                known[run.plan.devices[device]] = {costs[device], run.plan.threads};
            }
        }
    }
    return known;
}

KnownCosts known_costs(const db::Store& store, const Hardware& hardware, const Plan& plan) {
    KnownCosts known;
    for (const db::RunSummary& summary : store.list({.trusted = true,
                                         .host = hardware.host,
                                         .workload = plan.workload,
                                         .precision = plan.precision,
                                         .limit = 4})) {
        if (std::ranges::all_of(hardware.devices,
                                [&](const DeviceInfo& device) { return known.contains(device.id); })) {
            break;
        }
        known.merge(costs_of(store.load(summary.id, db::Timelines::skip)));
    }
    return known;
}

Estimate estimate(Plan plan, const Hardware& hardware, const KnownCosts& known) {
    if (plan.devices.empty()) {
        plan.devices = hardware.default_devices;
    }
    validate(plan);
    if (!plan.a_file.empty()) {
        plan.sizes = {shape_of_files(plan)};
    }
    plan = fitted(std::move(plan));
    Estimate result{.points = count_points(plan), .seconds = {1, 2}, .calibrated = !allows_emulation(plan)};
    std::vector<DeviceCost> least;
    std::vector<DeviceCost> most;
    for (const std::string& id : plan.devices) {
        const DeviceInfo device = usable_device(hardware, id, plan);
        auto cost = calibrated_cost(
            device, find_device(hardware, std::string(kernels::whole_device_of(id))).value(), known);
        if (cost) {
            cost->gflops *= thread_factor(device, hardware.cpu, plan, known);
        }
        const CostRange range = cost ? CostRange{*cost, *cost} : guessed_cost(device, hardware.cpu, plan);
        result.calibrated = result.calibrated && cost;
        least.push_back(range.least);
        most.push_back(range.most);
    }
    const std::vector<Setting> settings = settings_for(plan, plan.sizes.front());
    for (const Shape& shape : plan.sizes) {
        std::int64_t bytes = host_bytes(plan, shape);
        if (tradeoff::is_studied(plan) && bytes < std::int64_t{1} << 62) {
            bytes += host_bytes(tradeoff::rounded(plan), shape);
        }
        if (hardware.cpu.memory_bytes > 0 && bytes > hardware.cpu.memory_bytes) {
            throw InputError(fmt::format("size {} needs {} of memory, and this machine has {}",
                                         format_shape(shape), format_bytes(bytes),
                                         format_bytes(hardware.cpu.memory_bytes)));
        }
        const Interval study_s = tradeoff_s(plan, shape, least, most);
        const Interval seconds{size_s(plan, shape, settings, least, &Interval::high).low + study_s.low,
                               size_s(plan, shape, settings, most, &Interval::low).high + study_s.high};
        result.host_bytes = std::max(result.host_bytes, bytes);
        result.seconds = {result.seconds.low + seconds.low, result.seconds.high + seconds.high};
    }
    return result;
}

Estimate total_of(const std::vector<Estimate>& runs) {
    Estimate total{.runs = std::ssize(runs), .calibrated = true};
    for (const Estimate& run : runs) {
        total.points += run.points;
        total.seconds = {total.seconds.low + run.seconds.low, total.seconds.high + run.seconds.high};
        total.host_bytes = std::max(total.host_bytes, run.host_bytes);
        total.calibrated = total.calibrated && run.calibrated;
    }
    return total;
}

std::string time_text(const Estimate& cost) {
    return fmt::format("{} {} to {}",
                       cost.calibrated ? "About" : "A first guess:", format_duration(cost.seconds.low),
                       format_duration(cost.seconds.high));
}

std::string estimate_text(const Estimate& cost) {
    return fmt::format("{}{}, {} of memory\n{}", cost.runs > 1 ? counted(cost.runs, "run") + ", " : "",
                       counted(cost.points, "point"), format_bytes(cost.host_bytes), time_text(cost));
}

} // namespace splitpoint
