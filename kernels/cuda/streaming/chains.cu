#include "kernels/cuda/streaming/device.cuh"

#include <algorithm>

namespace splitpoint::kernels::cuda::streaming {
namespace {

constexpr int warp_size = 32;
constexpr int most_warps = 4;

/// A matrix has P threads of one warp, each with a row in its registers and one element of the vector.
template <class T, int P>
__global__ void __launch_bounds__(most_warps* warp_size)
    stepping(Arrays<T> arrays, StreamCall call, bool shuffles) {
    __shared__ Pack<T> exchange[most_warps][2][warp_size * sizeof(T) / 16];
    constexpr int teams = warp_size / P;
    const int warp = threadIdx.x / warp_size;
    const int lane = threadIdx.x % warp_size;
    const Index matrix = (Index{blockIdx.x} * (blockDim.x / warp_size) + warp) * teams + lane / P;
    const bool works = lane < teams * P && lane % P < call.order && matrix < call.count;
    const Index at = works ? matrix * call.order + lane % P : 0;
    const Row<T, P> row(arrays.a + at * call.order, works ? static_cast<int>(call.order) : 0);
    const int team = lane < teams * P ? lane / P * P : 0;
    const auto steps = static_cast<int>(call.steps);
    T x = works ? arrays.b[at] : T{0};
    if (shuffles) {
#pragma unroll 1
        for (int step = 0; step < steps; ++step) {
            x = row.dot([&](int column) { return __shfl_sync(~0U, x, team + column); });
        }
    } else {
#pragma unroll 1
        for (int step = 0; step < steps; ++step) {
            // With two places, no thread overwrites what a slower one has yet to read.
            T* const state = reinterpret_cast<T*>(exchange[warp][step & 1]);
            state[lane] = x;
            __syncwarp();
            x = row.dot_aligned(state + team);
        }
    }
    if (works) {
        arrays.c[at] = x;
    }
}

/// A block for each matrix. The vector is its last column, so one product squares it and takes a step.
template <class T>
__global__ void squaring(Arrays<T> arrays, int order, Index steps) {
    const int width = order + 1;
    T* power = reinterpret_cast<T*>(dynamic_shared);
    T* next = power + order * width;
    const Index first_row = Index{blockIdx.x} * order;
    for (int at = threadIdx.x; at < order * width; at += blockDim.x) {
        const Index row = first_row + at / width;
        power[at] = at % width < order ? arrays.a[row * order + at % width] : arrays.b[row];
    }
    __syncthreads();
    for (Index bits = steps; bits > 0; bits /= 2) {
        for (int at = threadIdx.x; at < order * width; at += blockDim.x) {
            const int column = at % width;
            T sum = 0;
#pragma unroll 2
            for (int inner = 0; inner < order; ++inner) {
                sum += power[at - column + inner] * power[inner * width + column];
            }
            next[at] = column < order || bits % 2 == 1 ? sum : power[at];
        }
        __syncthreads();
        T* const spent = power;
        power = next;
        next = spent;
    }
    if (static_cast<int>(threadIdx.x) < order) {
        arrays.c[first_row + threadIdx.x] = power[threadIdx.x * width + order];
    }
}

template <class T>
cudaError_t stepping_as(const StreamCall& call, const StreamOperands& operands, const SteppingLayout& layout,
                        cudaStream_t stream) {
    return with_padded_order(call.order, [&](auto padded) {
        constexpr int length = decltype(padded)::value;
        const Index blocks = (call.count - 1) / (warp_size / length * layout.warps) + 1;
        return launch(stepping<T, length>, blocks, layout.warps * warp_size, 0, stream, typed<T>(operands),
                      call, layout.shuffles);
    });
}

template <class T>
cudaError_t squaring_as(const StreamCall& call, const StreamOperands& operands, cudaStream_t stream) {
    const Index elements = call.order * (call.order + 1);
    const Index threads = std::min<Index>((elements + warp_size - 1) / warp_size * warp_size, 256);
    return launch(squaring<T>, call.count, threads, 2 * elements * Index{sizeof(T)}, stream,
                  typed<T>(operands), static_cast<int>(call.order), call.steps);
}

} // namespace

cudaError_t launch_stepping(const StreamCall& call, const StreamOperands& operands,
                            const SteppingLayout& layout, cudaStream_t stream) {
    return (call.precision == Precision::f64 ? stepping_as<double> : stepping_as<float>)(call, operands,
                                                                                         layout, stream);
}

cudaError_t launch_squaring(const StreamCall& call, const StreamOperands& operands, cudaStream_t stream) {
    return (call.precision == Precision::f64 ? squaring_as<double> : squaring_as<float>)(call, operands,
                                                                                         stream);
}

} // namespace splitpoint::kernels::cuda::streaming
