#include "kernels/cuda/emulation/hopper.hpp"

#include "kernels/cuda/launch.cuh"

#include <algorithm>

// A pair of thread blocks computes squares of 256 x 256, one after the other. Each block has half of the
// rows, and loads half of the columns for both. In a block, one thread keeps a ring of stages in shared
// memory filled, and two groups of four warps multiply 64 rows each.

namespace splitpoint::kernels::cuda::emulation {
namespace {

using kernels::emulation::Basis;
using kernels::emulation::Modulus;
using Word = std::uint32_t;

constexpr int square_side = 2 * box_side;
constexpr int box_bytes = box_side * box_side;
constexpr int stage_bytes = 3 * box_bytes; ///< One box of A, and two of B.
constexpr int stages = 4;
constexpr int swizzle_period = 8 * box_side; ///< Boxes start at multiples of it.
constexpr int shared_bytes = swizzle_period + stages * stage_bytes;

constexpr int multiplying_warps = 8;
constexpr int block_threads = 32 * (multiplying_warps + 1);
constexpr int group_rows = 64;
constexpr int step_bytes = 32;
constexpr int sums_per_thread = group_rows * square_side / 128;

/// Squares that run at one time lie in a band this high, so that they share their operands in the L2 cache.
constexpr int band_squares = 8;

struct Extent {
    int planes;
    int parts;
    int rows;
    int columns;
    int boxes_per_line;

    __host__ __device__ int down() const { return (rows + square_side - 1) / square_side; }
    __host__ __device__ int across() const { return (columns + square_side - 1) / square_side; }
    __host__ __device__ int squares() const { return planes * down() * across(); }
};

struct Square {
    int plane;
    int row;
    int column;

    __device__ Square(const Extent& extent, int index) : plane(index / (extent.down() * extent.across())) {
        const int in_plane = index % (extent.down() * extent.across());
        const int band_top = in_plane / (band_squares * extent.across()) * band_squares;
        const int in_band = in_plane - band_top * extent.across();
        const int height = min(band_squares, extent.down() - band_top);
        row = (band_top + in_band % height) * square_side;
        column = in_band / height * square_side;
    }
};

/// One side's position in the ring. Everything is an address in shared memory.
struct Ring {
    Word memory;
    Word barriers;
    int stage = 0;
    Word lap = 0;

    __device__ Word boxes() const { return memory + stage * stage_bytes; }
    __device__ Word filled() const { return barriers + 16 * stage; }
    __device__ Word emptied() const { return filled() + 8; }

    __device__ void advance() {
        stage = (stage + 1) % stages;
        lap ^= stage == 0 ? 1 : 0;
    }
};

__device__ void wait_for(Word barrier, Word lap) {
    for (Word done = 0; done == 0;) {
        asm volatile("{ .reg .pred done; mbarrier.try_wait.parity.shared::cta.b64 done, [%1], %2; selp.b32 "
                     "%0, 1, 0, done; }"
                     : "=r"(done)
                     : "r"(barrier), "r"(lap)
                     : "memory");
    }
}

__device__ void arrive_in_block(Word barrier, Word block) {
    asm volatile("{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1; "
                 "mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(barrier),
                 "r"(block)
                 : "memory");
}

__device__ void meet_other_block() {
    __syncwarp();
    asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
}

__device__ void load_squares(const CUtensorMap& a, const CUtensorMap& b, const Extent& extent, Ring ring) {
    const int half = blockIdx.x % 2;
    for (int index = blockIdx.x / 2; index < extent.squares(); index += gridDim.x / 2) {
        const Square square(extent, index);
        for (int box = 0; box < extent.boxes_per_line; ++box, ring.advance()) {
            wait_for(ring.emptied(), ring.lap ^ 1);
            asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(ring.filled()),
                         "n"(stage_bytes)
                         : "memory");
            asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], "
                         "[%1, {%3, %4, %5}], [%2];" ::"r"(ring.boxes()),
                         "l"(&a), "r"(ring.filled()), "r"(box * box_side), "r"(square.row + half * box_side),
                         "r"(square.plane)
                         : "memory");
            asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                         ".multicast::cluster [%0], [%1, {%3, %4, %5}], [%2], %6;" ::"r"(
                             ring.boxes() + (1 + half) * box_bytes),
                         "l"(&b), "r"(ring.filled()), "r"(box * box_side),
                         "r"(square.column + half * box_side), "r"(square.plane), "h"(std::uint16_t{0b11})
                         : "memory");
        }
    }
}

__device__ std::uint64_t descriptor_of(Word lines) {
    constexpr std::uint64_t swizzled_by_128 = std::uint64_t{1} << 62 | 1 << 16;
    return (lines & 0x3FFFF) >> 4 | std::uint64_t{swizzle_period >> 4} << 32 | swizzled_by_128;
}

// clang-format off
#define EIGHT_SUMS(at) \
    "+r"(sums[at]), "+r"(sums[at + 1]), "+r"(sums[at + 2]), "+r"(sums[at + 3]), \
    "+r"(sums[at + 4]), "+r"(sums[at + 5]), "+r"(sums[at + 6]), "+r"(sums[at + 7])
#define THIRTY_TWO_SUMS(at) EIGHT_SUMS(at), EIGHT_SUMS(at + 8), EIGHT_SUMS(at + 16), EIGHT_SUMS(at + 24)

__device__ __forceinline__ void add_product(int (&sums)[sums_per_thread], Word a, Word b, int keeps_sums) {
    asm volatile("{ .reg .pred keeps; setp.ne.b32 keeps, %130, 0;"
                 "wgmma.mma_async.sync.aligned.m64n256k32.s32.s8.s8 {"
                 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15,"
                 "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"
                 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"
                 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63,"
                 "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79,"
                 "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95,"
                 "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111,"
                 "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
                 "}, %128, %129, keeps; }"
                 : THIRTY_TWO_SUMS(0), THIRTY_TWO_SUMS(32), THIRTY_TWO_SUMS(64), THIRTY_TWO_SUMS(96)
                 : "l"(descriptor_of(a)), "l"(descriptor_of(b)), "r"(keeps_sums));
}
// clang-format on

/// The products run on after their instructions, so the compiler must not move a use of a sum past this.
__device__ __forceinline__ void hold(int (&sums)[sums_per_thread]) {
#pragma unroll
    for (int& sum : sums) {
        asm volatile("" : "+r"(sum)::"memory");
    }
}

/// Each of four neighbouring threads has two bytes of each of four runs of 8. Each returns one whole run.
__device__ uint2 gathered(Word runs_0_1, Word runs_2_3) {
    const bool is_upper = (threadIdx.x & 2) != 0;
    const bool is_odd = (threadIdx.x & 1) != 0;
    const Word across = __shfl_xor_sync(~0U, is_upper ? runs_0_1 : runs_2_3, 2);
    const Word of_lower = is_upper ? across : runs_0_1;
    const Word of_upper = is_upper ? runs_2_3 : across;
    const Word first_run = __byte_perm(of_lower, of_upper, 0x5410);
    const Word second_run = __byte_perm(of_lower, of_upper, 0x7632);
    const Word beside = __shfl_xor_sync(~0U, is_odd ? first_run : second_run, 1);
    const Word of_even = is_odd ? beside : first_run;
    const Word of_odd = is_odd ? second_run : beside;
    return {__byte_perm(of_even, of_odd, 0x5410), __byte_perm(of_even, of_odd, 0x7632)};
}

/// A thread's sums come in fours: two neighbours in one row, and the same two 8 rows down. The next four lie
/// 8 columns on.
__device__ __forceinline__ void store(const int (&sums)[sums_per_thread], const Modulus& modulus,
                                      const Extent& extent, const Square& square, std::uint8_t* remainders) {
    const int top = square.row + blockIdx.x % 2 * box_side + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
#pragma unroll
    for (int lower = 0; lower < 2; ++lower) {
        const int row = top + 8 * lower;
        std::uint8_t* const line =
            remainders + (std::int64_t{square.plane} * extent.rows + row) * extent.columns;
#pragma unroll
        for (int first = 0; first < sums_per_thread; first += 16) {
            const auto pair = [&](int run) {
                const int at = first + 4 * run + 2 * lower;
                return __byte_perm(modulus.remainder(sums[at]), modulus.remainder(sums[at + 1]), 0x40);
            };
            const uint2 run =
                gathered(__byte_perm(pair(0), pair(1), 0x5410), __byte_perm(pair(2), pair(3), 0x5410));
            const int column = square.column + 2 * first + threadIdx.x % 4 * 8;
            if (row < extent.rows && column < extent.columns) {
                *reinterpret_cast<uint2*>(line + column) = run;
            }
        }
    }
}

__device__ __forceinline__ void multiply_squares(const Basis& basis, const Extent& extent, Ring ring,
                                                 std::uint8_t* remainders) {
    const Word own_rows = threadIdx.x / 128 * group_rows * box_side;
    int sums[sums_per_thread] = {};
    for (int index = blockIdx.x / 2; index < extent.squares(); index += gridDim.x / 2) {
        for (int box = 0; box < extent.boxes_per_line; ++box, ring.advance()) {
            wait_for(ring.filled(), ring.lap);
            hold(sums);
            asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
            for (int step = 0; step < box_side; step += step_bytes) {
                add_product(sums, ring.boxes() + own_rows + step, ring.boxes() + box_bytes + step,
                            box | step);
            }
            // The other group keeps the matrix units busy meanwhile.
            asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
            hold(sums);
            if (threadIdx.x % 32 < 2) {
                arrive_in_block(ring.emptied(), threadIdx.x % 32);
            }
        }
        const Square square(extent, index);
        store(sums, basis.moduli[square.plane / extent.parts], extent, square, remainders);
    }
}

__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(block_threads, 1)
    compute_remainders(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
                       const __grid_constant__ Basis basis, Extent extent, std::uint8_t* remainders) {
    extern __shared__ std::uint8_t memory[];
    __shared__ std::uint64_t barriers[2 * stages];
    const auto start = static_cast<Word>(__cvta_generic_to_shared(memory));
    const Ring ring{(start + swizzle_period - 1) / swizzle_period * swizzle_period,
                    static_cast<Word>(__cvta_generic_to_shared(barriers))};
    if (threadIdx.x < stages) {
        Ring own = ring;
        own.stage = threadIdx.x;
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; mbarrier.init.shared::cta.b64 [%1], %2;"
                     "fence.mbarrier_init.release.cluster;" ::"r"(own.filled()),
                     "r"(own.emptied()), "n"(2 * multiplying_warps)
                     : "memory");
    }
    meet_other_block();
    if (threadIdx.x < 32 * multiplying_warps) {
        multiply_squares(basis, extent, ring, remainders);
    } else if (threadIdx.x % 32 == 0) {
        load_squares(a, b, extent, ring);
    }
    // A block's barriers must outlast the other's signals.
    meet_other_block();
}

} // namespace

cudaError_t launch_remainders(const CUtensorMap& a, const CUtensorMap& b,
                              const kernels::emulation::Products& products, int multiprocessors,
                              cudaStream_t stream) {
    const Basis& basis = *products.basis;
    const Extent extent{products.count, products.count / basis.count, static_cast<int>(products.rows),
                        static_cast<int>(products.columns), static_cast<int>(products.depth / box_side)};
    const cudaError_t status =
        cudaFuncSetAttribute(compute_remainders, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
    return status != cudaSuccess
               ? status
               : launch(compute_remainders, 2 * std::min(multiprocessors / 2, extent.squares()),
                        block_threads, shared_bytes, stream, a, b, basis, extent,
                        reinterpret_cast<std::uint8_t*>(products.c));
}

} // namespace splitpoint::kernels::cuda::emulation
