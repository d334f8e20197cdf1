#pragma once

#include "kernels/api/emulation.hpp"
#include "kernels/cuda/slices.hpp"

namespace splitpoint::kernels::cuda::emulation {

std::shared_ptr<AcceleratorEmulation> make_kit(const Gpu& gpu);

} // namespace splitpoint::kernels::cuda::emulation
