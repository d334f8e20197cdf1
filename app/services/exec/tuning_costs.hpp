#pragma once

#include "app/services/exec/tuning_plan.hpp"

#include <map>

namespace splitpoint::exec {

/// How long a run of tuning takes. It starts from guesses, and learns from each run.
class TuningCosts {
public:
    TuningCosts(const Hardware& hardware, const DeviceInfo& accelerator);

    /// Whether the accelerator's peak is so far above the CPU's rate that a share for the CPU could not pay.
    [[nodiscard]] bool dwarfs_cpu(Precision precision) const;
    /// Whether it is at least twice that rate.
    [[nodiscard]] bool outruns_cpu(Precision precision) const;

    /// For starting a worker, and for calibrating and checking so many sizes, however small.
    [[nodiscard]] double overhead_s(std::size_t sizes) const;
    /// The accelerator's time over the CPU's.
    [[nodiscard]] double ratio(Precision precision) const;
    /// The CPU's measured time over the one that was guessed.
    [[nodiscard]] double cpu_factor() const;

    /// The rest, for a size at which one call takes each device so long.
    static double arithmetic_s(Basis basis, Probe probe, double cpu_s, double accelerator_s);

    void learn_size(Precision precision, double cpu_s, double accelerator_s);
    void learn_cpu_factor(double factor) { cpu_factors_.push_back(factor); }
    void learn_overhead(std::size_t sizes, double seconds);

private:
    struct Sums {
        double cpu_s = 0;
        double accelerator_s = 0;
    };

    std::map<Precision, double> peak_ratios_; ///< By real precision, as the next.
    std::map<Precision, Sums> sums_;
    std::vector<double> overhead_factors_{1};
    std::vector<double> cpu_factors_{1};
};

} // namespace splitpoint::exec
