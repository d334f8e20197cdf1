#pragma once

#include "kernels/shared/dense/walk.h"

#include <cuda_runtime_api.h>

/// The kernels of kernels/shared/dense.
namespace splitpoint::kernels::cuda::dense {

inline constexpr int move_group_size = 256;

/// For float, double, float2 and double2.
template <class Element>
struct Moves {
    static cudaError_t permute(const Element* source, Element* destination, PermuteWalk walk, bool tiled,
                               unsigned groups, cudaStream_t stream);

    static cudaError_t swap(Element* matrix, long stride, int rows, int columns, const int* record, int first,
                            int count, unsigned groups, cudaStream_t stream);
};

/// For float and double, with `parts` of them in an element.
template <class Real>
cudaError_t launch_reflectors(int order, int parts, const Real* stored, long stored_stride, const Real* taus,
                              Real* squares, long stride, cudaStream_t stream);

} // namespace splitpoint::kernels::cuda::dense
