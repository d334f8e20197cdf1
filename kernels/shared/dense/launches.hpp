#pragma once

#include "kernels/api/dense.hpp"
#include "kernels/api/error.hpp"
#include "kernels/shared/dense/walk.h"

#include <algorithm>

/// How the kernels of moves.cl are launched, on any device.
namespace splitpoint::kernels::moves {

static_assert(walk_axes == most_axes && sizeof(long) == sizeof(std::int64_t));

constexpr std::int64_t groups_for(std::int64_t items, std::int64_t each) {
    return (items + each - 1) / each;
}

struct PermuteLaunch {
    PermuteWalk walk{};
    bool tiled = false; ///< `transpose`, otherwise `gather`.
    std::int64_t groups = 0;
};

inline PermuteLaunch launch_for(const std::vector<Axis>& given, int group_size) {
    const std::vector<Axis> axes = simplified(given);
    if (std::ssize(axes) > most_axes) {
        throw DeviceError("a tensor has more indices than can be permuted");
    }
    PermuteLaunch launch;
    std::int64_t elements = 1;
    for (const Axis& axis : axes) {
        launch.walk.from[launch.walk.rank] = axis.from;
        launch.walk.to[launch.walk.rank] = axis.to;
        launch.walk.extent[launch.walk.rank++] = narrow<int>(axis.extent);
        elements *= axis.extent;
    }
    launch.walk.elements = narrow<int>(elements);
    // Most threads of a tile would idle along a short axis.
    launch.tiled = axes.size() > 1 && axes[1].from < axes[0].from &&
                   std::min(axes[0].extent, axes[1].extent) >= walk_tile / 2;
    launch.groups = launch.tiled
                        ? elements / (axes[0].extent * axes[1].extent) *
                              groups_for(axes[0].extent, walk_tile) * groups_for(axes[1].extent, walk_tile)
                        : groups_for(elements, group_size);
    return launch;
}

/// Calls `launch(groups, first, count)` for each launch of `swap_rows` that the call takes.
void for_each_swap_launch(const Gemm& sizes, int group_size, auto launch) {
    const int swaps = narrow<int>(sizes.k);
    for (int first = 0; first < swaps; first += group_size / 2) {
        launch(groups_for(sizes.n, swapped_columns), first, std::min(group_size / 2, swaps - first));
    }
}

} // namespace splitpoint::kernels::moves
