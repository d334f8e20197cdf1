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

template <int count>
struct alignas(count * sizeof(std::int32_t)) Neighbours {
    std::int32_t products[count];
};

template <int parts>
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
        Neighbours<count> planes[parts];
        for (int plane = 0; plane < parts; ++plane) {
            planes[plane] = *reinterpret_cast<const Neighbours<count>*>(
                tile.products.at(index * parts + plane, row, first));
        }
        const Modulus modulus = basis.moduli[index];
        for (int own = 0; own < count; ++own) {
            const std::int32_t products[] = {planes[0].products[own], planes[parts - 1].products[own]};
            rebuilt[own].add(modulus, products);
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

cudaError_t launch_rebuilding(const Tile& tile, const Basis& basis, cudaStream_t stream) {
    const int columns_per_block = tile_threads * rebuilt_numbers / tile.parts;
    const auto blocks_per_row =
        static_cast<unsigned>((tile.columns + columns_per_block - 1) / columns_per_block);
    return launch(tile.parts == 1 ? rebuild<1> : rebuild<2>, tile.rows * blocks_per_row, tile_threads, 0,
                  stream, tile, basis, blocks_per_row);
}

} // namespace splitpoint::kernels::cuda::emulation
