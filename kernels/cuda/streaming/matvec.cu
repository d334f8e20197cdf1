#include "kernels/cuda/streaming/device.cuh"

namespace splitpoint::kernels::cuda::streaming {
namespace {

/// From global to shared memory. From Ampere on it bypasses the registers, and the thread does not wait.
template <class Unit>
__device__ void start_copy(Unit* to, const Unit* from) {
#if __CUDA_ARCH__ >= 800
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
    const auto source = __cvta_generic_to_global(from);
    if constexpr (sizeof(Unit) == 16) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(source) : "memory");
    } else {
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(source),
                     "n"(sizeof(Unit))
                     : "memory");
    }
#else
    *to = *from;
#endif
}

/// For those of the whole block.
__device__ void await_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
}

template <class T>
__device__ void start_tile(T* to, const T* from, int count) {
    constexpr int width = 16 / sizeof(T);
    const int packs = misalignment(from) == 0 ? count / width : 0;
#pragma unroll 1
    for (int at = threadIdx.x; at < packs; at += blockDim.x) {
        start_copy(reinterpret_cast<Pack<T>*>(to) + at, reinterpret_cast<const Pack<T>*>(from) + at);
    }
#pragma unroll 1
    for (int at = packs * width + threadIdx.x; at < count; at += blockDim.x) {
        start_copy(to + at, from + at);
    }
}

/// A thread keeps its row for a whole run, and neighbouring threads write neighbouring elements.
template <class T, int P>
__global__ void __launch_bounds__(512) matvec(Arrays<T> arrays, StreamCall call, MatvecTiling tiling) {
    // Both fit 32 bits, where division is many times faster.
    const auto runs = static_cast<unsigned>(call.vectors - 1) / tiling.run + 1;
    const unsigned index = blockIdx.x + static_cast<unsigned>(call.skipped) / tiling.run;
    const Index matrix = index / runs;
    const Index origin = matrix * call.vectors - call.skipped;
    const Index start = origin + Index{index % runs} * tiling.run;
    const Index first = max(start, Index{0});
    const auto order = static_cast<int>(call.order);
    const auto length =
        static_cast<int>(min(min(start + tiling.run, origin + call.vectors), call.count) - first) * order;
    const T* const x = arrays.b + first * order;
    T* const y = arrays.c + first * order;

    const int tile = tiling.tile * order;
    T* const tiles = reinterpret_cast<T*>(dynamic_shared);
    start_tile(tiles, x, min(tile, length));
    const int own = threadIdx.x % order;
    const Row<T, P> row(arrays.a + (matrix * order + own) * order, order);
    for (int done = 0, now = 0; done < length; done += tile, now = tile - now) {
        // Every thread has also finished with the other tile by then.
        await_copies();
        if (done + tile < length) {
            start_tile(tiles + (tile - now), x + done + tile, min(tile, length - done - tile));
        }
        const int count = min(tile, length - done);
#pragma unroll 1
        for (int at = threadIdx.x; at < count; at += blockDim.x) {
            const T* const vector = tiles + now + at - own;
            y[done + at] = order == P
                               ? row.dot_aligned(vector)
                               : row.dot([&](int column) { return column < order ? vector[column] : T{0}; });
        }
    }
}

template <class T>
cudaError_t matvec_as(const StreamCall& call, const StreamOperands& operands, const MatvecTiling& tiling,
                      cudaStream_t stream) {
    const Index tiles = tiling.run > tiling.tile ? 2 : 1;
    return with_padded_order(call.order, [&](auto padded) {
        return launch(matvec<T, decltype(padded)::value>, tiling.blocks, tiling.teams * call.order,
                      tiles * tiling.tile * call.order * Index{sizeof(T)}, stream, typed<T>(operands), call,
                      tiling);
    });
}

} // namespace

cudaError_t launch_matvec(const StreamCall& call, const StreamOperands& operands, const MatvecTiling& tiling,
                          cudaStream_t stream) {
    return (call.precision == Precision::f64 ? matvec_as<double> : matvec_as<float>)(call, operands, tiling,
                                                                                     stream);
}

} // namespace splitpoint::kernels::cuda::streaming
