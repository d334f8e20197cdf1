#include "kernels/cuda/dense/moves.hpp"

namespace splitpoint::kernels::cuda::dense {
namespace {

#define KERNEL                                                                                               \
    template <class Real>                                                                                    \
    __global__ void __launch_bounds__(move_group_size)
#define GLOBAL
#define LOCAL __shared__
#define BARRIER __syncthreads()
#define THREAD threadIdx.x
#define GROUP blockIdx.x
#define GROUP_SIZE move_group_size
#include "kernels/shared/dense/moves.cl"
#undef KERNEL
#undef GLOBAL
#undef LOCAL
#undef BARRIER
#undef THREAD
#undef GROUP
#undef GROUP_SIZE

} // namespace

template <class Real>
cudaError_t Moves<Real>::permute(const Real* source, Real* destination, PermuteWalk walk, bool tiled,
                                 unsigned groups, cudaStream_t stream) {
    long offset = 0;
    void* arguments[] = {&source, &offset, &destination, &offset, &walk};
    const dim3 threads(move_group_size);
    return tiled ? cudaLaunchKernel(transpose<Real>, dim3(groups), threads, arguments, 0, stream)
                 : cudaLaunchKernel(gather<Real>, dim3(groups), threads, arguments, 0, stream);
}

template <class Real>
cudaError_t Moves<Real>::swap(Real* matrix, long stride, int rows, int columns, const int* record, int first,
                              int count, unsigned groups, cudaStream_t stream) {
    long offset = 0;
    void* arguments[] = {&matrix, &offset, &stride, &rows, &columns, &record, &offset, &first, &count};
    return cudaLaunchKernel(swap_rows<Real>, dim3(groups), dim3(move_group_size), arguments, 0, stream);
}

template struct Moves<float>;
template struct Moves<double>;

} // namespace splitpoint::kernels::cuda::dense
