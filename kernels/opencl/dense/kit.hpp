#pragma once

#include "kernels/opencl/memory.hpp"

namespace splitpoint::kernels::opencl::dense {

std::shared_ptr<AcceleratorDense> make_kit(Context& context);

} // namespace splitpoint::kernels::opencl::dense
