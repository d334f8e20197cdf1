#include "kernels/cuda/emulation/kernels.hpp"

#include "kernels/cuda/launch.cuh"

namespace splitpoint::kernels::cuda::emulation {
namespace {

constexpr int tile_threads = 128;

__global__ void __launch_bounds__(tile_threads) least_cosines(Tile tile, float* cosines) {
    __shared__ float found[tile_threads];
    float least = 1;
    for (std::int64_t row = blockIdx.x; row < tile.rows; row += cosine_count) {
        for (std::int64_t column = threadIdx.x; column < tile.columns; column += tile_threads) {
            least = fminf(least, tile.cosine_at(row, column));
        }
    }
    found[threadIdx.x] = least;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (const float each : found) {
            least = fminf(least, each);
        }
        cosines[blockIdx.x] = least;
    }
}

/// A thread rebuilds this many numbers: neighbouring real elements, or both parts of half as many.
constexpr int rebuilt_numbers = 4;

template <class Sum, int count>
struct alignas(count * sizeof(Sum)) Neighbours {
    Sum sums[count];
};

__device__ std::uint32_t reduced(const Modulus& modulus, std::int32_t word) {
    return modulus.reduced(word);
}
__device__ std::uint32_t reduced(const Modulus& /*modulus*/, std::uint8_t remainder) {
    return remainder;
}

template <class Sum, int parts>
__global__ void __launch_bounds__(tile_threads) rebuild(Tile tile, Basis basis, unsigned blocks_per_row) {
    constexpr int count = rebuilt_numbers / parts;
    const std::int64_t row = blockIdx.x / blocks_per_row;
    const std::int64_t first = (blockIdx.x % blocks_per_row * tile_threads + threadIdx.x) * count;
    if (first >= tile.columns) {
        return;
    }
    Rebuilt<parts> rebuilt[count];
#pragma unroll 4
    for (int index = 0; index < basis.count; ++index) {
        // Rows of products are padded, so all of these exist.
        Neighbours<Sum, count> planes[parts];
        for (int plane = 0; plane < parts; ++plane) {
            const std::int64_t at = tile.products.at(index * parts + plane, row, first) - tile.products.c;
            planes[plane] = *reinterpret_cast<const Neighbours<Sum, count>*>(
                reinterpret_cast<const Sum*>(tile.products.c) + at);
        }
        const Modulus modulus = basis.moduli[index];
        for (int own = 0; own < count; ++own) {
            rebuilt[own].add_reduced(modulus, reduced(modulus, planes[0].sums[own]),
                                     reduced(modulus, planes[parts - 1].sums[own]));
        }
    }
    const int row_shift = tile.of_rows[row].shift_for(basis.radius);
#pragma unroll
    for (int own = 0; own < count; ++own) {
        if (first + own < tile.columns) {
            const int column_shift = tile.of_columns[first + own].shift_for(basis.radius);
            double sum[parts];
            for (int part = 0; part < parts; ++part) {
                sum[part] = rebuilt[own].value(part, basis, row_shift, column_shift);
            }
            tile.store<parts>(row, first + own, sum);
        }
    }
}

} // namespace

cudaError_t launch_least_cosines(const Tile& tile, float* cosines, cudaStream_t stream) {
    return launch(least_cosines, cosine_count, tile_threads, 0, stream, tile, cosines);
}

cudaError_t launch_rebuilding(const Tile& tile, const Basis& basis, Sums sums, cudaStream_t stream) {
    const int columns_per_block = tile_threads * rebuilt_numbers / tile.parts;
    const auto blocks_per_row =
        static_cast<unsigned>((tile.columns + columns_per_block - 1) / columns_per_block);
    const auto of_words = tile.parts == 1 ? rebuild<std::int32_t, 1> : rebuild<std::int32_t, 2>;
    const auto of_remainders = tile.parts == 1 ? rebuild<std::uint8_t, 1> : rebuild<std::uint8_t, 2>;
    return launch(sums == Sums::words ? of_words : of_remainders, tile.rows * blocks_per_row, tile_threads, 0,
                  stream, tile, basis, blocks_per_row);
}

} // namespace splitpoint::kernels::cuda::emulation
