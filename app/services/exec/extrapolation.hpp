#pragma once

#include "engine/core/types/hardware.hpp"

#include <span>

namespace splitpoint::exec {

struct TimedWork {
    double flops = 0;
    double bytes = 0; ///< Of the operands and the result.
    double seconds = 0;
};

/// Operations a second; 0 if the device does not say.
double peak_flops(const DeviceInfo& device, Precision precision);

/// An accelerator's time for some work, from its times for other sizes of that workload, of which there is at
/// least one. The nearest count most. Only the arithmetic grows with the operations. The rest, which is most
/// of eigh and svd on a fast GPU, grows about as the operands do.
double extrapolated_seconds(std::span<const TimedWork> known, double flops, double bytes, double peak);

} // namespace splitpoint::exec
