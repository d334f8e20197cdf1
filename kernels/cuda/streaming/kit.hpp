#pragma once

#include "kernels/api/accelerator.hpp"

namespace splitpoint::kernels::cuda::streaming {

std::shared_ptr<AcceleratorStreaming> make_kit(int device);

} // namespace splitpoint::kernels::cuda::streaming
