#pragma once

#include "kernels/api/error.hpp"
#include "kernels/cuda/streaming/launch.hpp"

#include <algorithm>
#include <array>

namespace splitpoint::kernels::cuda::streaming {

struct MatvecVariant {
    std::int64_t threads;
    std::int64_t tile_bytes; ///< Two tiles fit the 48 KiB that every GPU gives a block.
    std::int64_t tiles;      ///< In a run.
};

/// Long runs overlap their loads and repay loading the matrix. Short ones keep the multiprocessors on
/// neighbouring memory, and end together.
inline constexpr std::array<MatvecVariant, 8> matvec_variants{{{320, 20 << 10, 8},
                                                               {320, 20 << 10, 2},
                                                               {320, 20 << 10, 1},
                                                               {320, 10 << 10, 4},
                                                               {320, 10 << 10, 32},
                                                               {160, 10 << 10, 4},
                                                               {160, 5 << 10, 16},
                                                               {512, 24 << 10, 4}}};

inline constexpr std::array<SteppingLayout, 4> stepping_variants{
    {{1, false}, {4, false}, {1, true}, {4, true}}};

inline MatvecTiling tiling_for(const StreamCall& call, const MatvecVariant& variant) {
    // Four vectors are a multiple of 16 bytes, so every tile is aligned if the first is.
    const std::int64_t teams = std::min(variant.threads / call.order / 4, (call.vectors + 3) / 4) * 4;
    const std::int64_t pass_bytes = teams * call.order * element_bytes(call.precision);
    const std::int64_t tile =
        teams * std::min(variant.tile_bytes / pass_bytes, (call.vectors - 1) / teams + 1);
    const std::int64_t run = tile * variant.tiles;
    return {narrow<int>(teams), narrow<int>(tile), narrow<int>(run), narrow<int>(runs_of(call, run))};
}

} // namespace splitpoint::kernels::cuda::streaming
