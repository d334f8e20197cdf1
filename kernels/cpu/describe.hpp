#pragma once

#include "kernels/api/device_info.hpp"

namespace splitpoint::kernels::cpu {

DeviceInfo describe_cpu();

} // namespace splitpoint::kernels::cpu
