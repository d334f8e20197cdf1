#pragma once

#include "engine/analysis/statistics.hpp"
#include "engine/execute/launch.hpp"
#include "engine/workloads/gemm/site.hpp"

namespace splitpoint::workloads::gemm {

/// The median time of a part on its own, after a first execution that compiles and allocates. It repeats for
/// about `effort_s`, at least once and at most 15 times.
inline double typical_seconds(const Site& site, execute::Part& part, double effort_s) {
    execute::launch_alone(site.machine, site.device, part);
    std::vector<double> times;
    for (double spent_s = 0; spent_s < effort_s && times.size() < 15; spent_s += times.back()) {
        times.push_back(execute::launch_alone(site.machine, site.device, part).seconds);
    }
    return analysis::median(times);
}

} // namespace splitpoint::workloads::gemm
