#include "kernels/cuda/dense/moves.hpp"

#include "kernels/cuda/launch.cuh"

namespace splitpoint::kernels::cuda::dense {
namespace {

#define KERNEL                                                                                               \
    template <class Element>                                                                                 \
    __global__ void __launch_bounds__(move_group_size)
#define GLOBAL
#define LOCAL __shared__
#define BARRIER __syncthreads()
#define THREAD threadIdx.x
#define GROUP blockIdx.x
#define GROUP_SIZE move_group_size
#include "kernels/shared/dense/moves.cl"
#define Element Real
#include "kernels/shared/dense/reflectors.cl"
#undef Element
#undef KERNEL
#undef GLOBAL
#undef LOCAL
#undef BARRIER
#undef THREAD
#undef GROUP
#undef GROUP_SIZE

} // namespace

template <class Element>
cudaError_t Moves<Element>::permute(const Element* source, Element* destination, PermuteWalk walk, bool tiled,
                                    unsigned groups, cudaStream_t stream) {
    return launch(tiled ? transpose<Element> : gather<Element>, groups, move_group_size, 0, stream, source, 0,
                  destination, 0, walk);
}

template <class Element>
cudaError_t Moves<Element>::swap(Element* matrix, long stride, int rows, int columns, const int* record,
                                 int first, int count, unsigned groups, cudaStream_t stream) {
    return launch(swap_rows<Element>, groups, move_group_size, 0, stream, matrix, 0, stride, rows, columns,
                  record, 0, first, count);
}

template <class Real>
cudaError_t launch_reflectors(int order, int parts, const Real* stored, long stored_stride, const Real* taus,
                              Real* squares, long stride, cudaStream_t stream) {
    const long groups = (static_cast<long>(order) * order + move_group_size - 1) / move_group_size;
    return launch(unpack_reflectors<Real>, groups, move_group_size, 0, stream, order, parts, stored, 0,
                  stored_stride, taus, 0, squares, 0, stride);
}

template struct Moves<float>;
template struct Moves<double>;
template struct Moves<float2>;
template struct Moves<double2>;
template cudaError_t launch_reflectors(int, int, const float*, long, const float*, float*, long,
                                       cudaStream_t);
template cudaError_t launch_reflectors(int, int, const double*, long, const double*, double*, long,
                                       cudaStream_t);

} // namespace splitpoint::kernels::cuda::dense
