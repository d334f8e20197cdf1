#include "engine/ops/gemm/planner/tiling.hpp"

#include "engine/ops/gemm/planner/streamed_tiles.hpp"

#include <limits>
#include <utility>

namespace splitpoint::ops::gemm {
namespace {

/// Multiply-adds of one tile. The slowest cards then take under half a second, which a display's driver
/// allows.
constexpr std::int64_t most_tile_work = std::int64_t{1} << 38;

/// Finer tiles than this gain nothing while everything fits, and take long to simulate.
constexpr std::int64_t most_panels_in_core = 16;

/// A native slab delays every download, which costs more on a busy link than the simulator knows.
constexpr double least_mixing_gain = 1.05;

class InCoreSearch {
public:
    InCoreSearch(const Gemm& product, const Region& region, const Emulation& emulation,
                 const TileDevice& device)
        : product_(product), region_(region), outer_(region.outer), emulation_(emulation), device_(device) {}

    const std::optional<Recipe>& best() const { return best_; }

    void try_all() {
        const std::int64_t longest = std::max(outer_.rows.size(), outer_.columns.size());
        const auto is_worth_trying = [&](std::int64_t side) {
            return side < longest && side * most_panels_in_core >= longest;
        };
        for (const std::int64_t side : {4096, 2048, 1024, 512, 256}) {
            if (side == 4096 || is_worth_trying(side)) {
                try_sides(side, side);
            }
        }
        // Where the link is the limit, the time after the last upload counts. Thin panels shorten it.
        for (const std::int64_t side : {4096, 2048}) {
            if (!device_.resident && side < longest && is_worth_trying(side / 4)) {
                try_sides(side / 4, side);
                try_sides(side, side / 4);
            }
        }
    }

private:
    /// The device idles until whole panels are up. Thinner slabs shorten that, and so does a native first
    /// one.
    void try_sides(std::int64_t rows, std::int64_t columns) {
        const auto in_slabs = [&](std::int64_t slabs) {
            return whole_tiles(product_, outer_, emulation_.accuracy,
                               {rows, columns, tile_friendly(ceil_div(product_.k, slabs))});
        };
        Recipe recipe = in_slabs(1);
        const double plain_s = simulate(recipe);
        if (device_.resident || plain_s > 1.1 * best_s_) {
            return;
        }
        const auto while_it_gains = [&](std::int64_t first, const auto& recipe_at) {
            double last_s = plain_s;
            for (std::int64_t count = first; count < 8; ++count) {
                const double seconds = simulate(recipe_at(count));
                if (seconds >= std::exchange(last_s, seconds)) {
                    break;
                }
            }
        };
        while_it_gains(2, in_slabs);
        if (emulation_.may_mix && recipe.tiling.tile.k == product_.k) {
            while_it_gains(1, [&](std::int64_t sixteenths) {
                recipe.tiling.native_depth = product_.k * sixteenths / 16 / 128 * 128;
                return recipe;
            });
        }
    }

    /// Endless if it does not fit.
    double simulate(Recipe recipe) {
        recipe.compute_lanes = device_.compute_lanes;
        recipe.tiling.resident = device_.resident;
        if (!device_.limits.admit(layout_of(product_, outer_, recipe).memory)) {
            return std::numeric_limits<double>::infinity();
        }
        const double seconds = predict(product_, region_, recipe, device_.costs) *
                               (recipe.tiling.native_depth > 0 ? least_mixing_gain : 1);
        if (seconds < best_s_) {
            best_ = recipe;
            best_s_ = seconds;
        }
        return seconds;
    }

    const Gemm& product_;
    const Region& region_;
    const Rect& outer_;
    const Emulation& emulation_;
    const TileDevice& device_;
    std::optional<Recipe> best_;
    double best_s_ = std::numeric_limits<double>::infinity();
};

} // namespace

Shape tile_within(const Gemm& product, const Rect& outer, const Shape& limit) {
    Shape tile{even_part(outer.rows.size(), limit.m), even_part(outer.columns.size(), limit.n)};
    tile.k = even_part(product.k,
                       std::min({limit.k, kernels::most_emulated_depth, most_tile_work / (tile.m * tile.n)}));
    return tile;
}

Shape grid_of(const Gemm& product, const Rect& outer, const Shape& tile) {
    return {ceil_div(outer.rows.size(), tile.m), ceil_div(outer.columns.size(), tile.n),
            ceil_div(product.k, tile.k)};
}

Recipe whole_tiles(const Gemm& product, const Rect& outer, double accuracy, const Shape& limit) {
    const Shape tile = tile_within(product, outer, limit);
    const auto [down, across, deep] = grid_of(product, outer, tile);
    return {.form = Form::tiles,
            .tiling = {accuracy, tile, down, across, down, across, static_cast<int>(down * deep),
                       static_cast<int>(across * deep)}};
}

Recipe processor_tiles(const Gemm& product, const Rect& outer, double accuracy) {
    const Shape tile = tile_within(product, outer, {2048, 2048, 8192});
    const Shape grid = grid_of(product, outer, tile);
    const std::int64_t held = std::min<std::int64_t>(grid.m, 4);
    return {.form = Form::tiles,
            .tiling = {.accuracy = accuracy,
                       .tile = tile,
                       .block_rows = held,
                       .block_columns = grid.n,
                       .rooms_for_a = static_cast<int>(held)}};
}

std::optional<Recipe> tune_tiles(const Gemm& product, const Region& region, const Emulation& emulation,
                                 const TileDevice& device) {
    InCoreSearch search(product, region, emulation, device);
    search.try_all();
    return search.best() || device.resident
               ? search.best()
               : streamed_tiles(product, region.outer, emulation.accuracy, device);
}

double emulated_s(const Gemm& product, double accuracy, const Costs& costs) {
    Recipe recipe = whole_tiles(product, result_of(product), accuracy, {4096, 4096, product.k});
    recipe.tiling.resident = true;
    return predict(product, {result_of(product)}, recipe, costs);
}

} // namespace splitpoint::ops::gemm
