#pragma once

#include "engine/ops/gemm/planner/tiling.hpp"

namespace splitpoint::ops::gemm {

/// The best recipe out of core, if any fits: some panels of one operand are held, while those of the other
/// pass through two rooms.
std::optional<Recipe> streamed_tiles(const Gemm& product, const Rect& outer, double accuracy,
                                     const TileDevice& device);

} // namespace splitpoint::ops::gemm
