#include "engine/ops/gemm/planner/tiling.hpp"

#include "engine/ops/gemm/planner/addresses.hpp"

#include <limits>
#include <utility>

namespace splitpoint::ops::gemm {
namespace {

constexpr std::array<std::int64_t, 14> tile_sides{4096, 3072, 2048, 1536, 1024, 896, 768,
                                                  512,  384,  256,  128,  64,   32,  16};

/// Multiply-adds of one tile. The slowest cards then take under half a second, which a display's driver
/// allows.
constexpr std::int64_t most_tile_work = std::int64_t{1} << 38;

/// Finer tiles than this gain nothing while everything fits, and take long to simulate.
constexpr std::int64_t most_panels_in_core = 16;

Shape tile_within(const Gemm& product, const Rect& outer, const Shape& limit) {
    Shape tile{even_part(outer.rows.size(), limit.m), even_part(outer.columns.size(), limit.n)};
    tile.k = even_part(product.k,
                       std::min({limit.k, kernels::most_emulated_depth, most_tile_work / (tile.m * tile.n)}));
    return tile;
}

/// How many tiles lie along each dimension.
Shape grid_of(const Gemm& product, const Rect& outer, const Shape& tile) {
    return {ceil_div(outer.rows.size(), tile.m), ceil_div(outer.columns.size(), tile.n),
            ceil_div(product.k, tile.k)};
}

/// `held` panels of one operand stay, while those of the other pass through two rooms.
Recipe streamed_tiles(const Shape& tile, const Shape& grid, double accuracy, Operand holds,
                      std::int64_t held) {
    const bool holds_a = holds == Operand::a;
    const std::int64_t passing = holds_a ? grid.n : grid.m;
    const std::int64_t passing_rooms = std::min<std::int64_t>(passing * grid.k, 2);
    // With cuts along K, a block of C must stay too. It needs the fewest uploads when it is square.
    const std::int64_t as_wide = holds_a ? ceil_div(held * tile.m, tile.n) : ceil_div(held * tile.n, tile.m);
    const std::int64_t in_block = grid.k == 1 ? passing : std::min(passing, as_wide);
    Tiling tiling{accuracy,
                  tile,
                  held,
                  in_block,
                  held,
                  grid.k == 1 ? passing_rooms : in_block,
                  static_cast<int>(held),
                  static_cast<int>(passing_rooms)};
    if (!holds_a) {
        std::swap(tiling.block_rows, tiling.block_columns);
        std::swap(tiling.held_rows, tiling.held_columns);
        std::swap(tiling.rooms_for_a, tiling.rooms_for_b);
    }
    return {.form = Form::tiles, .tiling = tiling};
}

class TileSearch {
public:
    TileSearch(const Gemm& product, const Region& region, const Emulation& emulation,
               const TileDevice& device)
        : product_(product), region_(region), outer_(region.outer), emulation_(emulation), device_(device) {}

    const std::optional<Recipe>& best() const { return best_; }

    void try_in_core() {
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

    void try_out_of_core() {
        for (std::int64_t slabs = 1; slabs <= product_.k; slabs *= 2) {
            for (const std::int64_t rows : tile_sides) {
                for (const std::int64_t columns : tile_sides) {
                    const Shape tile = tile_within(
                        product_, outer_, {rows, columns, tile_friendly(ceil_div(product_.k, slabs))});
                    try_streaming(tile, Operand::a);
                    try_streaming(tile, Operand::b);
                }
            }
            if (best_ && best_->tiling.tile.k > 2 * product_.k / slabs) {
                break;
            }
        }
    }

private:
    bool fits(const Recipe& recipe) const {
        return device_.limits.admit(layout_of(product_, outer_, recipe).memory);
    }

    void keep_if_faster(Recipe recipe, double seconds) {
        if (seconds < best_s_) {
            recipe.compute_lanes = device_.compute_lanes;
            best_ = recipe;
            best_s_ = seconds;
        }
    }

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
        const double seconds = fits(recipe) ? predict(product_, region_, recipe, device_.costs)
                                            : std::numeric_limits<double>::infinity();
        keep_if_faster(recipe, seconds);
        return seconds;
    }

    /// A closed form, since simulating every candidate would take longer than the product.
    void try_streaming(const Shape& tile, Operand holds) {
        const Shape grid = grid_of(product_, outer_, tile);
        const double tiles = 1.0 * grid.m * grid.n * grid.k;
        const auto holding = [&](std::int64_t held) {
            return streamed_tiles(tile, grid, emulation_.accuracy, holds, held);
        };
        if (tiles > max_panels || !fits(holding(1))) {
            return;
        }
        const std::int64_t panels = holds == Operand::a ? grid.m : grid.n;
        std::int64_t held = 1;
        for (std::int64_t too_many = panels + 1; too_many - held > 1;) {
            const std::int64_t middle = held + (too_many - held) / 2;
            (fits(holding(middle)) ? held : too_many) = middle;
        }
        const Recipe recipe = holding(ceil_div(panels, ceil_div(panels, held)));

        const Addresses addresses(product_);
        const Block block{{0, tile.m}, {0, tile.n}, {0, tile.k}};
        const auto step_s = [&](kernels::EmulationStep step) {
            return seconds_alone(
                {.command = kernels::EmulatedCall{step, call_of(product_, block), emulation_.accuracy}},
                device_.costs);
        };
        const double of_a = 1.0 * grid.m * grid.k * ceil_div(grid.n, recipe.tiling.block_columns);
        const double of_b = 1.0 * grid.n * grid.k * ceil_div(grid.m, recipe.tiling.block_rows);
        const double a_s =
            of_a * seconds_alone(addresses.copy(Activity::upload, Operand::a, block), device_.costs);
        const double b_s =
            of_b * seconds_alone(addresses.copy(Activity::upload, Operand::b, block), device_.costs);
        const double computing_s = tiles * step_s(kernels::EmulationStep::multiply) +
                                   of_a * step_s(kernels::EmulationStep::survey_a) +
                                   of_b * step_s(kernels::EmulationStep::survey_b);
        // Little overlaps the exchange of the held panels.
        keep_if_faster(recipe, holds == Operand::a ? a_s + std::max(b_s, computing_s)
                                                   : b_s + std::max(a_s, computing_s));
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
    TileSearch search(product, region, emulation, device);
    search.try_in_core();
    if (!search.best() && !device.resident) {
        search.try_out_of_core();
    }
    return search.best();
}

double emulated_s(const Gemm& product, double accuracy, const Costs& costs) {
    Recipe recipe = whole_tiles(product, result_of(product), accuracy, {4096, 4096, product.k});
    recipe.tiling.resident = true;
    return predict(product, {result_of(product)}, recipe, costs);
}

} // namespace splitpoint::ops::gemm
