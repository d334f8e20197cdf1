#pragma once

#include "engine/core/plan/workloads/gemm.hpp"
#include "tests/engine/results/analysis/made_runs.hpp"

namespace splitpoint::testing {

inline Run run_with_both_methods(double accuracy = 0) {
    Run run{.status = RunStatus::done,
            .plan = {.devices = {"cpu", "cuda:0"}, .methods = {Method::native, Method::emulated}},
            .hardware = some_hardware()};
    kinds::accuracy.set(run.plan, Scalar(accuracy));
    return run;
}

/// As add_sweep. Under `emulated`, the CPU is native and the GPU does as `on_gpu` says.
inline void add_method(Run& run, std::int64_t side, Method method, const std::vector<double>& times_s,
                       Emulated on_gpu = {1, 0, 15}) {
    const std::size_t first = run.points.size();
    add_sweep(run, side, times_s);
    for (std::size_t step = 0; step < times_s.size(); ++step) {
        Point& point = run.points[first + step];
        point.setting.method = method;
        for (const double share : point.setting.shares) {
            point.work.push_back({.share = share, .finish_s = share > 0 ? times_s[step] : 0});
        }
        if (method == Method::emulated) {
            point.work[step == 0 ? 0 : 1].emulated = step == 0 ? Emulated{1, 0, 15} : on_gpu;
        }
    }
}

} // namespace splitpoint::testing
