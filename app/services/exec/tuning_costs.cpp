#include "app/services/exec/tuning_costs.hpp"

#include "app/services/exec/needs.hpp"
#include "engine/core/plan/sampling.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/statistics/statistics.hpp"

#include <algorithm>

namespace splitpoint::exec {
namespace {

/// First guesses, for a server.
double usual_overhead_s(std::size_t sizes) {
    constexpr double worker_s = 2;
    constexpr double size_s = 0.8;
    return worker_s + size_s * static_cast<double>(sizes);
}

/// A point's executions, and those from which a workload that can be split gets its model.
double point_s(double call_s, bool has_model) {
    return (sampling::untimed_executions + 1) * call_s +
           (sampling::fewest_samples - 1) * std::min(call_s, longest_resampled_s) +
           (has_model ? std::min(3 * call_s, 1.2) : 0);
}

} // namespace

TuningCosts::TuningCosts(const Hardware& hardware, const DeviceInfo& accelerator) {
    constexpr double guess_weight_s = 0.05;
    constexpr double least_ratio = 0.05; // Its copies hold a fast GPU back.
    for (const Precision precision : {Precision::f64, Precision::f32}) {
        const double ratio = peak_ratios_[precision] =
            peak_ratio(hardware, accelerator, precision).value_or(2);
        sums_[precision] = {guess_weight_s, guess_weight_s * std::max(ratio, least_ratio)};
    }
}

bool TuningCosts::dwarfs_cpu(Precision precision) const {
    // A share has to be a tenth, and copies may hold the accelerator to a third of its peak.
    return peak_ratios_.at(real_precision(precision)) < 0.03;
}

bool TuningCosts::outruns_cpu(Precision precision) const {
    return peak_ratios_.at(real_precision(precision)) <= 0.5;
}

double TuningCosts::overhead_s(std::size_t sizes) const {
    return analysis::median(overhead_factors_) * usual_overhead_s(sizes);
}

double TuningCosts::ratio(Precision precision) const {
    const Sums& sums = sums_.at(real_precision(precision));
    return sums.accelerator_s / sums.cpu_s;
}

double TuningCosts::cpu_factor() const {
    return analysis::median(cpu_factors_);
}

double TuningCosts::arithmetic_s(Basis basis, Probe probe, double cpu_s, double accelerator_s) {
    if (probe == Probe::search) {
        constexpr double executions_of_an_end = 5;
        constexpr double executions_of_splits = 45;
        return executions_of_an_end * (cpu_s + accelerator_s) +
               executions_of_splits / (1 / cpu_s + 1 / accelerator_s);
    }
    const bool splits = !kind_of(plan_of(basis, Precision::f64)).indivisible;
    // The accelerator's schedules and routes race, and fewer of them where each takes long.
    const double race_s = (splits ? 5 : 3) * accelerator_s + (splits ? 8 : 4) * std::min(accelerator_s, 0.5);
    const double model_s = point_s(cpu_s, splits) - point_s(cpu_s, false);
    return (probe == Probe::alone ? model_s : point_s(cpu_s, splits)) + point_s(accelerator_s, splits) +
           race_s;
}

void TuningCosts::learn_size(Precision precision, double cpu_s, double accelerator_s) {
    Sums& sums = sums_.at(real_precision(precision));
    sums.cpu_s += cpu_s;
    sums.accelerator_s += accelerator_s;
}

void TuningCosts::learn_overhead(std::size_t sizes, double seconds) {
    // A run in which OpenCL compiled its kernels says little of the next.
    overhead_factors_.push_back(std::clamp(seconds / usual_overhead_s(sizes), 0.25, 2.0));
}

} // namespace splitpoint::exec
