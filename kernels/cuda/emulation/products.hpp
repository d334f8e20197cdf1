#pragma once

#include "kernels/api/queue.hpp"
#include "kernels/cuda/emulation/kernels.hpp"
#include "kernels/cuda/slices.hpp"

namespace splitpoint::kernels::cuda::emulation {

/// By the fastest kernel that the card has for them. Returns what that leaves; for outlines, always words.
Sums multiply_planes(const Gpu& gpu, Queue& queue, const Products& products);

} // namespace splitpoint::kernels::cuda::emulation
