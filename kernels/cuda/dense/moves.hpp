#pragma once

#include "kernels/shared/dense/walk.h"

#include <cuda_runtime_api.h>

/// The kernels of kernels/shared/dense/moves.cl, for float and double.
namespace splitpoint::kernels::cuda::dense {

inline constexpr int move_group_size = 256;

template <class Real>
struct Moves {
    static cudaError_t permute(const Real* source, Real* destination, PermuteWalk walk, bool tiled,
                               unsigned groups, cudaStream_t stream);

    static cudaError_t swap(Real* matrix, long stride, int rows, int columns, const int* record, int first,
                            int count, unsigned groups, cudaStream_t stream);
};

} // namespace splitpoint::kernels::cuda::dense
