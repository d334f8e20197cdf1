#pragma once

#include "engine/ops/gemm/planner/tuning.hpp"

/// Recipes of Form::tiles.
namespace splitpoint::ops::gemm {

/// The sides of equal tiles that are within `limit`, and within what emulation can do in one call.
Shape tile_within(const Gemm& product, const Rect& outer, const Shape& limit);

/// How many tiles lie along each dimension.
Shape grid_of(const Gemm& product, const Rect& outer, const Shape& tile);

/// Tiles within `limit`, with a place on the device for everything.
Recipe whole_tiles(const Gemm& product, const Rect& outer, double accuracy, const Shape& limit);

/// The CPU's rooms stay within a few GiB, whatever the size.
Recipe processor_tiles(const Gemm& product, const Rect& outer, double accuracy);

struct TileDevice {
    Costs costs;
    MemoryLimits limits;
    int compute_lanes = 1;
    bool resident = false;
};

/// The fastest by prediction, in core or out of it. Nothing if none fits.
std::optional<Recipe> tune_tiles(const Gemm& product, const Region& region, const Emulation& emulation,
                                 const TileDevice& device);

/// How long emulation computes, on operands that are already there.
double emulated_s(const Gemm& product, double accuracy, const Costs& costs);

} // namespace splitpoint::ops::gemm
