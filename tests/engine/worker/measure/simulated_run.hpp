#pragma once

#include "engine/core/types/run.hpp"
#include "engine/worker/measure/context.hpp"

#include <array>

namespace splitpoint::testing {

/// An experiment on two imaginary devices and a clock that only their executions advance.
struct SimulatedRun {
    Plan plan{.sizes = {{1000, 1000, 1000}}, .devices = {"cpu", "cuda:0"}, .steps = 4};
    std::vector<measure::Gauge> gauges{{{.id = "cpu"}}, {{.id = "cuda:0"}}};

    /// Each device's time for a share of the second one. It may throw.
    std::function<std::array<double, 2>(double share)> finish_s = [](double share) {
        return std::array{0.3 * (1 - share), 0.1 * share};
    };
    std::function<double(double share)> predicted_s = [](double share) {
        return std::max(0.3 * (1 - share), 0.1 * share);
    };
    /// Each device's rate when it emulates, over its native one. 0 if it cannot.
    std::array<double, 2> emulation_gains{1, 1};
    double noise = 0;        ///< Relative.
    double drift_per_s = 0;  ///< Relative.
    double first_time_s = 0; ///< Added to a point's first execution.
    double tracing_s = 0;    ///< Added to a traced execution.
    double busy_gain = 1;    ///< Of the second device, while the CPU works or is kept busy.
    double others_cores = 0; ///< Taken by other programs, from the only thread.
    double wrong_share = -1; ///< Its result fails the check.
    std::int64_t parts = 0;
    std::int64_t unallocatable_m = 0;
    std::vector<Setting> skip;

    double now_s = 0;
    int busy_threads = 0;
    std::vector<double> sampled_shares;
    std::vector<event::Progress> progress;

    Run run();
};

} // namespace splitpoint::testing
