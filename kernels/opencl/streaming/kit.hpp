#pragma once

#include "kernels/opencl/memory.hpp"

namespace splitpoint::kernels::opencl::streaming {

std::shared_ptr<AcceleratorStreaming> make_kit(Context& context);

} // namespace splitpoint::kernels::opencl::streaming
