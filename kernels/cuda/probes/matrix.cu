#include "kernels/cuda/probes/stamp.cuh"

#include <mma.h>

namespace splitpoint::kernels::cuda::probes {
namespace {

#if __CUDA_ARCH__ >= 700
namespace wmma = nvcuda::wmma;

/// Each warp keeps four sums of `side` x `side` going, from two fragments of A and two of B.
template <class Operand, class Stored, class Sum, int side, int depth>
__device__ void multiply_fragments(const Arguments& arguments) {
    stamp(arguments, 0);
    const Stored* const input = static_cast<const Stored*>(arguments.input);
    wmma::fragment<wmma::matrix_a, side, side, depth, Operand, wmma::row_major> a[2];
    wmma::fragment<wmma::matrix_b, side, side, depth, Operand, wmma::col_major> b[2];
    wmma::fragment<wmma::accumulator, side, side, depth, Sum> sums[4];
#pragma unroll
    for (int half = 0; half < 2; ++half) {
        wmma::load_matrix_sync(a[half], input + half * side * depth, depth);
        wmma::load_matrix_sync(b[half], input + (2 + half) * side * depth, depth);
        wmma::fill_fragment(sums[half], Sum{0});
        wmma::fill_fragment(sums[2 + half], Sum{0});
    }
#pragma unroll 1
    for (std::uint32_t left = arguments.rounds * (probing::steps_per_round / 4); left > 0; --left) {
#pragma unroll
        for (int product = 0; product < 4 * 4; ++product) {
            const int sum = product % 4;
            wmma::mma_sync(sums[sum], a[sum / 2], b[sum % 2], sums[sum]);
        }
    }
    const std::uint32_t warp = (blockIdx.x * block_threads + threadIdx.x) / 32;
    Sum* const tile = static_cast<Sum*>(arguments.output) + warp * (4 * side * side);
#pragma unroll
    for (int sum = 0; sum < 4; ++sum) {
        wmma::store_matrix_sync(tile + sum / 2 * (2 * side * side) + sum % 2 * side, sums[sum], 2 * side,
                                wmma::mem_row_major);
    }
    stamp(arguments, 1);
}
#endif

__global__ void __launch_bounds__(block_threads, 2) fragments_f16(const Arguments arguments) {
#if __CUDA_ARCH__ >= 700
    multiply_fragments<__half, __half, float, 16, 16>(arguments);
#endif
}

__global__ void __launch_bounds__(block_threads, 2) fragments_i8(const Arguments arguments) {
#if __CUDA_ARCH__ >= 720
    multiply_fragments<signed char, signed char, int, 16, 16>(arguments);
#endif
}

__global__ void __launch_bounds__(block_threads, 2) fragments_bf16(const Arguments arguments) {
#if __CUDA_ARCH__ >= 800
    multiply_fragments<__nv_bfloat16, __nv_bfloat16, float, 16, 16>(arguments);
#endif
}

/// The inputs are small whole numbers, which need no rounding to tf32.
__global__ void __launch_bounds__(block_threads, 2) fragments_tf32(const Arguments arguments) {
#if __CUDA_ARCH__ >= 800
    multiply_fragments<wmma::precision::tf32, float, float, 16, 8>(arguments);
#endif
}

__global__ void __launch_bounds__(block_threads, 2) fragments_f64(const Arguments arguments) {
#if __CUDA_ARCH__ >= 800
    multiply_fragments<double, double, double, 8, 4>(arguments);
#endif
}

Entry fragments(ProbeKernel kernel, Kernel function, int side, int depth, int least_architecture) {
    const int sum_bytes = kernel == ProbeKernel::matrix_f64 ? 8 : 4;
    const ProbeVariant variant{"wmma", block_threads / 32 * 4 * side * side * sum_bytes, 2 * side, 2 * side,
                               depth};
    return {kernel, address_of(function), variant, block_threads, 2, 0, least_architecture};
}

} // namespace

std::vector<Entry> matrix_entries() {
    return {fragments(ProbeKernel::matrix_f16, fragments_f16, 16, 16, 70),
            fragments(ProbeKernel::matrix_i8, fragments_i8, 16, 16, 72),
            fragments(ProbeKernel::matrix_bf16, fragments_bf16, 16, 16, 80),
            fragments(ProbeKernel::matrix_tf32, fragments_tf32, 16, 8, 80),
            fragments(ProbeKernel::matrix_f64, fragments_f64, 8, 4, 80)};
}

} // namespace splitpoint::kernels::cuda::probes
