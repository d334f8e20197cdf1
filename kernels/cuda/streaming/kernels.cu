#include "kernels/cuda/streaming/launch.hpp"

#include <algorithm>
#include <iterator>

namespace splitpoint::kernels::cuda::streaming {
namespace {

using Index = std::int64_t;

constexpr int warp_size = 32;
constexpr int most_warps = 4;
constexpr int add_threads = 256;

/// As much as one instruction moves.
template <class T, int count = 16 / sizeof(T)>
struct alignas(count * sizeof(T)) Pack {
    T elements[count];
};

extern __shared__ Pack<double> dynamic_shared[];

template <class T>
struct Arrays {
    const T* a;
    const T* b;
    T* c;
};

__device__ int misalignment(const void* address) {
    return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % 16);
}

/// A thread has one pack. Operands that are not all aligned go element by element.
template <class T>
__global__ void add(Arrays<T> arrays, Index count) {
    constexpr int width = 16 / sizeof(T);
    const Index block = Index{blockIdx.x} * add_threads * width;
    if (misalignment(arrays.a) + misalignment(arrays.b) + misalignment(arrays.c) == 0 &&
        block + add_threads * width <= count) {
        const Index at = block / width + threadIdx.x;
        Pack<T> sum = reinterpret_cast<const Pack<T>*>(arrays.a)[at];
        const Pack<T> other = reinterpret_cast<const Pack<T>*>(arrays.b)[at];
#pragma unroll
        for (int index = 0; index < width; ++index) {
            sum.elements[index] += other.elements[index];
        }
        reinterpret_cast<Pack<T>*>(arrays.c)[at] = sum;
        return;
    }
    for (Index at = block + threadIdx.x; at < block + add_threads * width && at < count; at += add_threads) {
        arrays.c[at] = arrays.a[at] + arrays.b[at];
    }
}

/// One row of a matrix in registers, with zeros up to the even length P.
template <class T, int P>
struct Row {
    __device__ Row(const T* source, int length) {
#pragma unroll
        for (int index = 0; index < P; ++index) {
            elements[index] = index < length ? source[index] : T{0};
        }
    }

    /// Two sums halve the chain of dependent instructions.
    template <class Element>
    __device__ T dot(Element element) const {
        T sums[2] = {elements[0] * element(0), elements[1] * element(1)};
#pragma unroll
        for (int index = 2; index < P; ++index) {
            sums[index % 2] += elements[index] * element(index);
        }
        return sums[0] + sums[1];
    }

    /// With one of a row of vectors of length P that begins at an aligned address.
    __device__ T dot_aligned(const T* x) const {
        constexpr int width = P * sizeof(T) % 16 == 0 ? 16 / sizeof(T) : 2;
        Pack<T, width> packs[P / width];
#pragma unroll
        for (int index = 0; index < P / width; ++index) {
            packs[index] = reinterpret_cast<const Pack<T, width>*>(x)[index];
        }
        return dot([&](int index) { return packs[index / width].elements[index % width]; });
    }

    T elements[P];
};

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
struct Exactly {
    using Type = T;
};

template <class... Parameters>
cudaError_t launch(void (*kernel)(Parameters...), Index blocks, Index threads, Index shared_bytes,
                   cudaStream_t stream, typename Exactly<Parameters>::Type... arguments) {
    void* addresses[] = {&arguments...};
    return cudaLaunchKernel(kernel, dim3(static_cast<unsigned>(blocks)), dim3(static_cast<unsigned>(threads)),
                            addresses, static_cast<std::size_t>(shared_bytes), stream);
}

template <class T>
Arrays<T> typed(const StreamOperands& operands) {
    return {reinterpret_cast<const T*>(operands.a), reinterpret_cast<const T*>(operands.b),
            reinterpret_cast<T*>(operands.c)};
}

template <class T>
struct SmallKernels {
    int padded_order;
    void (*matvec)(Arrays<T>, StreamCall, MatvecTiling);
    void (*stepping)(Arrays<T>, StreamCall, bool);
};

template <class T, int... orders>
SmallKernels<T> first_that_holds(Index order) {
    const SmallKernels<T> all[] = {{orders, matvec<T, orders>, stepping<T, orders>}...};
    return *std::find_if(std::begin(all), std::end(all) - 1,
                         [&](const SmallKernels<T>& each) { return each.padded_order >= order; });
}

/// A kernel for every order would triple the module's code, for a few multiplications by zero.
template <class T>
SmallKernels<T> kernels_for(Index order) {
    return first_that_holds<T, 2, 4, 6, 8, 10, 12, 16, 24, largest_small_order>(order);
}

template <class T>
cudaError_t add_as(const StreamCall& call, const StreamOperands& operands, cudaStream_t stream) {
    const Index blocks = (call.count - 1) / (add_threads * 16 / Index{sizeof(T)}) + 1;
    return launch(add<T>, blocks, add_threads, 0, stream, typed<T>(operands), call.count);
}

template <class T>
cudaError_t matvec_as(const StreamCall& call, const StreamOperands& operands, const MatvecTiling& tiling,
                      cudaStream_t stream) {
    const Index tiles = tiling.run > tiling.tile ? 2 : 1;
    return launch(kernels_for<T>(call.order).matvec, tiling.blocks, tiling.teams * call.order,
                  tiles * tiling.tile * call.order * Index{sizeof(T)}, stream, typed<T>(operands), call,
                  tiling);
}

template <class T>
cudaError_t stepping_as(const StreamCall& call, const StreamOperands& operands, const SteppingLayout& layout,
                        cudaStream_t stream) {
    const SmallKernels<T> kernels = kernels_for<T>(call.order);
    const Index blocks = (call.count - 1) / (warp_size / kernels.padded_order * layout.warps) + 1;
    return launch(kernels.stepping, blocks, layout.warps * warp_size, 0, stream, typed<T>(operands), call,
                  layout.shuffles);
}

template <class T>
cudaError_t squaring_as(const StreamCall& call, const StreamOperands& operands, cudaStream_t stream) {
    const Index elements = call.order * (call.order + 1);
    const Index threads = std::min<Index>((elements + warp_size - 1) / warp_size * warp_size, 256);
    return launch(squaring<T>, call.count, threads, 2 * elements * Index{sizeof(T)}, stream,
                  typed<T>(operands), static_cast<int>(call.order), call.steps);
}

} // namespace

cudaError_t launch_add(const StreamCall& call, const StreamOperands& operands, cudaStream_t stream) {
    switch (call.precision) {
    case Precision::f64:
        return add_as<double>(call, operands, stream);
    case Precision::i32:
        return add_as<std::uint32_t>(call, operands, stream);
    case Precision::i8:
        return add_as<std::uint8_t>(call, operands, stream);
    default:
        return add_as<float>(call, operands, stream);
    }
}

cudaError_t launch_matvec(const StreamCall& call, const StreamOperands& operands, const MatvecTiling& tiling,
                          cudaStream_t stream) {
    return (call.precision == Precision::f64 ? matvec_as<double> : matvec_as<float>)(call, operands, tiling,
                                                                                     stream);
}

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
