#include "engine/ops/gemm/planner/streamed_tiles.hpp"

#include "engine/ops/gemm/planner/addresses.hpp"

#include <limits>

namespace splitpoint::ops::gemm {
namespace {

constexpr std::array<std::int64_t, 13> tile_sides{4096, 3072, 2048, 1536, 1024, 768, 512,
                                                  384,  256,  128,  64,   32,   16};

struct Streaming {
    Shape tile;
    Shape grid;
    Operand holds = Operand::a;
    /// The held operand has twice the rooms, so that its next panels arrive while the present ones are in
    /// use.
    bool fetches_ahead = false;
};

class StreamingSearch {
public:
    StreamingSearch(const Gemm& product, const Rect& outer, double accuracy, const TileDevice& device)
        : product_(product), outer_(outer), accuracy_(accuracy), device_(device) {}

    const std::optional<Recipe>& best() const { return best_; }

    void try_depth(std::int64_t depth) {
        for (const std::int64_t rows : tile_sides) {
            for (const std::int64_t columns : tile_sides) {
                const Shape tile = tile_within(product_, outer_, {rows, columns, depth});
                for (const Operand holds : {Operand::a, Operand::b}) {
                    try_holding_most({tile, grid_of(product_, outer_, tile), holds, false});
                    try_holding_most({tile, grid_of(product_, outer_, tile), holds, true});
                }
            }
        }
    }

private:
    Recipe holding(const Streaming& streaming, std::int64_t held) const {
        const auto& [tile, grid, holds, fetches_ahead] = streaming;
        const bool holds_a = holds == Operand::a;
        const std::int64_t passing = holds_a ? grid.n : grid.m;
        const std::int64_t passing_rooms = std::min<std::int64_t>(passing * grid.k, 2);
        // With cuts along K, a block of C must stay too. It needs the fewest uploads when it is square.
        const std::int64_t as_wide =
            holds_a ? ceil_div(held * tile.m, tile.n) : ceil_div(held * tile.n, tile.m);
        const std::int64_t in_block = grid.k == 1 ? passing : std::min(passing, as_wide);
        Tiling tiling{.accuracy = accuracy_,
                      .tile = tile,
                      .block_rows = held,
                      .block_columns = in_block,
                      .held_rows = held,
                      .held_columns = grid.k == 1 ? passing_rooms : in_block,
                      .rooms_for_a = static_cast<int>(fetches_ahead ? 2 * held : held),
                      .rooms_for_b = static_cast<int>(passing_rooms)};
        if (!holds_a) {
            std::swap(tiling.block_rows, tiling.block_columns);
            std::swap(tiling.held_rows, tiling.held_columns);
            std::swap(tiling.rooms_for_a, tiling.rooms_for_b);
        }
        return {.form = Form::tiles, .compute_lanes = device_.compute_lanes, .tiling = tiling};
    }

    void try_holding_most(const Streaming& streaming) {
        const Shape& grid = streaming.grid;
        const auto fits = [&](std::int64_t held) {
            return device_.limits.admit(layout_of(product_, outer_, holding(streaming, held)).memory);
        };
        if (1.0 * grid.m * grid.n * grid.k > max_panels || !fits(1)) {
            return;
        }
        const std::int64_t panels = streaming.holds == Operand::a ? grid.m : grid.n;
        std::int64_t held = 1;
        for (std::int64_t too_many = panels + 1; too_many - held > 1;) {
            const std::int64_t middle = held + (too_many - held) / 2;
            (fits(middle) ? held : too_many) = middle;
        }
        const Recipe recipe = holding(streaming, ceil_div(panels, ceil_div(panels, held)));
        if (const double seconds = estimate(streaming, recipe.tiling); seconds < best_s_) {
            best_ = recipe;
            best_s_ = seconds;
        }
    }

    /// A closed form, since simulating every candidate would take longer than the product.
    double estimate(const Streaming& streaming, const Tiling& tiling) const {
        using kernels::EmulationStep;
        const auto& [tile, grid, holds, fetches_ahead] = streaming;
        const Costs& costs = device_.costs;
        const Block block{{0, tile.m}, {0, tile.n}, {0, tile.k}};
        const auto step_s = [&](EmulationStep step) {
            return seconds_alone(
                {.command = kernels::EmulatedCall{step, call_of(product_, block), accuracy_}}, costs);
        };
        const auto copy_s = [&](Activity direction, Operand operand) {
            return seconds_alone(Addresses(product_).copy(direction, operand, block), costs);
        };
        const double blocks_down = ceil_div(grid.m, tiling.block_rows);
        const double blocks_across = ceil_div(grid.n, tiling.block_columns);
        const double of_a = blocks_across * grid.m * grid.k;
        const double of_b = blocks_down * grid.n * grid.k;
        const double computing_s = 1.0 * grid.m * grid.n * grid.k * step_s(EmulationStep::multiply) +
                                   of_a * step_s(EmulationStep::survey_a) +
                                   of_b * step_s(EmulationStep::survey_b);
        const double a_s = of_a * copy_s(Activity::upload, Operand::a);
        const double b_s = of_b * copy_s(Activity::upload, Operand::b);
        const double link_s =
            a_s + b_s + (1 / costs.duplex - 1) * grid.m * grid.n * copy_s(Activity::download, Operand::c);
        // Little overlaps the arrival of the held panels, unless they were fetched ahead.
        const double waiting_s =
            (holds == Operand::a ? a_s : b_s) / (fetches_ahead ? blocks_down * blocks_across * grid.k : 1);
        // Neither side keeps the other busy all the time.
        return waiting_s + std::max(link_s - waiting_s, computing_s) +
               std::min(link_s - waiting_s, computing_s) / 10;
    }

    const Gemm& product_;
    const Rect& outer_;
    double accuracy_;
    const TileDevice& device_;
    std::optional<Recipe> best_;
    double best_s_ = std::numeric_limits<double>::infinity();
};

} // namespace

std::optional<Recipe> streamed_tiles(const Gemm& product, const Rect& outer, double accuracy,
                                     const TileDevice& device) {
    StreamingSearch search(product, outer, accuracy, device);
    for (std::int64_t slabs = 1; slabs <= product.k; slabs += 1 + slabs / 4) {
        const std::int64_t depth = tile_friendly(ceil_div(product.k, slabs));
        // Each further cut along K is one more pass of rebuilding.
        if (const std::optional<Recipe>& best = search.best(); best && best->tiling.tile.k > 8 * depth) {
            break;
        }
        search.try_depth(depth);
    }
    return search.best();
}

} // namespace splitpoint::ops::gemm
