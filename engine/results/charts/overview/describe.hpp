#pragma once

#include "engine/results/charts/describe.hpp"
#include "engine/results/overview/arrangement.hpp"

#include <array>

namespace splitpoint::overview {

/// What the y axis shows of each configuration.
enum class Measure { time, rate, share, gain, cpu_time, accelerator_time };

struct MeasureName {
    const char* key; ///< For `--metric`.
    const char* title;
};

/// In the order of Measure.
inline constexpr std::array<MeasureName, 6> measure_names{{{"time", "Best time"},
                                                           {"gflops", "Best rate"},
                                                           {"share", "Best share"},
                                                           {"gain", "Gain of a split"},
                                                           {"cpu-time", "Time of CPU alone"},
                                                           {"gpu-time", "Time of GPU alone"}}};

struct ChartRequest {
    Measure measure = Measure::time;
    plots::Scale scale = plots::Scale::automatic;
    Wishes wishes;

    bool operator==(const ChartRequest&) const = default;
};

/// A mark for each configuration. Wishes that cannot be met give a chart whose `empty` says why.
plots::Chart describe(const Overview& overview, const ChartRequest& request = {});

} // namespace splitpoint::overview
