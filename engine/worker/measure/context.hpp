#pragma once

#include "engine/core/types/events.hpp"
#include "engine/runtime/detect/cpu_times.hpp"
#include "kernels/api/accelerator.hpp"

#include <functional>

namespace splitpoint::measure {

/// What measuring may know of a device.
struct Gauge {
    DeviceInfo info;
    std::function<std::optional<kernels::SensorReading>(kernels::Sensors)> read; ///< Empty without sensors.
};

/// The surroundings of a run.
struct Context {
    Plan plan;
    std::vector<Gauge> gauges; ///< One for each device of the plan.
    std::function<double()> now_s;
    std::function<void(const Event&)> emit;
    int next_point_id = 0;
    std::vector<Setting> skip; ///< The run has these already.

    std::function<CpuTimes()> read_cpu = [] { return CpuTimes(); };
    /// These two are empty if the plan has no CPU. See FixedLoad.
    std::function<double()> time_fixed_load;
    std::function<void(int threads, const std::function<void()>& action)> beside_fixed_load;

    bool points_only = false; ///< See Request.
};

} // namespace splitpoint::measure
