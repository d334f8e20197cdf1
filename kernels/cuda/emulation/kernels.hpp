#pragma once

#include "kernels/shared/emulation/operands.hpp"

#include <cuda_runtime_api.h>

/// The steps of kernels::emulation::Steps around the int8 products.
namespace splitpoint::kernels::cuda::emulation {

using namespace kernels::emulation;

/// It writes the survey to `copy` as well, which is pinned host memory.
cudaError_t launch_survey(const Panel& panel, Line* copy, cudaStream_t stream);

cudaError_t launch_conversion(const Panel& panel, const Basis& basis, cudaStream_t stream);
cudaError_t launch_outline(const Panel& panel, cudaStream_t stream);

inline constexpr int cosine_count = 512;

/// The least of the `cosine_count` numbers that it writes is the tile's.
cudaError_t launch_least_cosines(const Tile& tile, float* cosines, cudaStream_t stream);

/// What `tile.products.c` holds.
enum class Sums { words, remainders };

cudaError_t launch_rebuilding(const Tile& tile, const Basis& basis, Sums sums, cudaStream_t stream);

} // namespace splitpoint::kernels::cuda::emulation
