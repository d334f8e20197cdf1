#pragma once

#include "kernels/api/device_info.hpp"

#include <vector>

namespace splitpoint::kernels::cuda {

/// Throws DeviceError, saying what to do, when the driver is missing or old or there is no GPU.
std::vector<DeviceInfo> describe_devices();

} // namespace splitpoint::kernels::cuda
