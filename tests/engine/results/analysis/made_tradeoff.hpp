#pragma once

#include "engine/core/plan/workloads/gemm.hpp"
#include "tests/engine/results/analysis/made_runs.hpp"

namespace splitpoint::testing {

/// Its alternatives are native f64, emulation at native accuracy, to 1e-9 and to 1e-6, f32 and tf32.
inline Run made_tradeoff(double wanted, const std::vector<double>& times_s = {1, 0.8, 0.5, 0.4, 0.9, 0.2}) {
    Run run = sweep_run({9, 1});
    run.plan.sizes = {cube_of(1024)};
    run.plan.methods = {Method::native, Method::emulated};
    kinds::accuracy.set(run.plan, Scalar(wanted));
    std::vector<Alternative> all{{Precision::f64, Method::native, 0, 0, {}, 2e-15, 3e-16},
                                 {Precision::f64, Method::emulated, 0, 15, {}, 2e-16, 2e-17},
                                 {Precision::f64, Method::emulated, 1e-9, 10, {}, 1e-10, 1e-11},
                                 {Precision::f64, Method::emulated, 1e-6, 8, {}, 4e-8, 4e-9},
                                 {Precision::f32, Method::native, 0, 0, {}, 1e-6, 2e-7},
                                 {Precision::tf32, Method::native, 0, 0, {}, 3e-4, 4e-5}};
    for (std::size_t index = 0; index < all.size(); ++index) {
        // A time of 0 makes it wrong.
        all[index].timing =
            times_s[index] > 0 ? analysis::summarise(samples_around(times_s[index]), 1) : Timing{};
    }
    run.studies = {{.shape = cube_of(1024), .tradeoff = Tradeoff{1, all}}};
    return run;
}

inline std::vector<Alternative>& alternatives_of(Run& run) {
    return run.studies.at(0).tradeoff.value().alternatives; // NOLINT(bugprone-unchecked-optional-access)
}

} // namespace splitpoint::testing
