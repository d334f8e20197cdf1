#pragma once

#include "kernels/opencl/memory.hpp"

namespace splitpoint::kernels::opencl::probes {

std::shared_ptr<AcceleratorProbes> make_kit(Context& context);

} // namespace splitpoint::kernels::opencl::probes
