#include "app/services/exec/extrapolation.hpp"

#include <algorithm>
#include <cmath>

namespace splitpoint::exec {

double peak_flops(const DeviceInfo& device, Precision precision) {
    const auto peak = device.peak_gflops.find(real_precision(precision));
    return peak == device.peak_gflops.end() ? 0 : 1e9 * peak->second;
}

double extrapolated_seconds(std::span<const TimedWork> known, double flops, double bytes, double peak) {
    constexpr double efficiency = 0.8;
    double rate = efficiency * peak;
    for (const TimedWork& each : known) {
        rate = std::max(rate, each.flops / each.seconds);
    }
    double logs = 0;
    double weights = 0;
    for (const TimedWork& each : known) {
        const double rest_s = std::max(each.seconds - each.flops / rate, 0.0);
        const double distance = std::hypot(std::log(flops / each.flops), std::log(bytes / each.bytes));
        const double weight = 1 / (std::pow(distance, 4) + 1e-12);
        logs += weight * std::log(flops / rate + rest_s * bytes / each.bytes);
        weights += weight;
    }
    return std::exp(logs / weights);
}

} // namespace splitpoint::exec
