#pragma once

#include "kernels/shared/emulation/operands.hpp"

#include <cuda.h>
#include <cuda_runtime_api.h>

/// Int8 products that leave the chip as one byte each, and not as four. Only Hopper has these instructions.
namespace splitpoint::kernels::cuda::emulation {

/// The tensor maps' box: this many bytes of this many lines, in one plane, swizzled by as many bytes.
inline constexpr unsigned box_side = 128;

/// Writes each product's Modulus::remainder as a byte, at the same index from `products.c` that its 32
/// bits would have. The maps are of the planes of A and of B, by position, line and plane.
cudaError_t launch_remainders(const CUtensorMap& a, const CUtensorMap& b,
                              const kernels::emulation::Products& products, int multiprocessors,
                              cudaStream_t stream);

} // namespace splitpoint::kernels::cuda::emulation
