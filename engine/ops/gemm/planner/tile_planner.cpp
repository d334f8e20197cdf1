#include "engine/ops/gemm/planner/tile_planner.hpp"

#include <utility>

namespace splitpoint::ops::gemm {
namespace {

using kernels::EmulationStep;

/// The panels of `outer` that `range` touches.
Range panels_over(const Range& range, const Range& outer, std::int64_t lines) {
    return {(range.begin - outer.begin) / lines, ceil_div(range.end - outer.begin, lines)};
}

Range lines_of(std::int64_t panel, const Range& outer, std::int64_t lines) {
    return Range{outer.begin + panel * lines, outer.end}.first(lines);
}

Range common(const Range& one, const Range& other) {
    return {std::max(one.begin, other.begin), std::min(one.end, other.end)};
}

} // namespace

TilePlanner::TilePlanner(const Gemm& product, const Rect& outer, const Recipe& recipe,
                         const Placement& placement, Memory memory)
    : ProductPlanner(product, outer, recipe, placement), memory_(memory), rooms_(rooms_of(product, tiling_)) {
    rings_[Operand::a].holds.resize(rooms_.for_a);
    rings_[Operand::b].holds.resize(rooms_.for_b);
    native_rings_ = rings_;
    schedule_.resident = tiling_.resident;
    const Block largest = largest_block(product, outer, recipe);
    schedule_.largest_call = addresses_.multiply(largest);
    schedule_.largest_call->command = emulated(EmulationStep::multiply, largest);
    if (tiling_.resident) {
        upload_everything();
    }
}

void TilePlanner::upload_everything() {
    const auto upload = [&](Operand operand, const Block& tile, std::int64_t row, std::int64_t column) {
        schedule_.add_copy(
            addresses_.copy(Activity::upload, operand, tile, place_of(operand, tile, row, column)));
    };
    for (const Operand operand : {Operand::a, Operand::b}) {
        const std::int64_t panels = operand == Operand::a ? tiling_.held_rows : tiling_.held_columns;
        for (int room = 0; room < std::ssize(rings_[operand].holds); ++room) {
            const Range depth = lines_of(room / panels, {0, product_.k}, tiling_.tile.k);
            upload(operand, tile_at(room % panels, room % panels, depth), room, room);
        }
    }
    for (std::int64_t row = 0; row < tiling_.held_rows && product_.beta != 0; ++row) {
        for (std::int64_t column = 0; column < tiling_.held_columns; ++column) {
            upload(Operand::c, tile_at(row, column, {}), row, column);
        }
    }
}

int TilePlanner::resident_room(Operand operand, const Block& tile) const {
    const std::int64_t slab = tile.k.begin / tiling_.tile.k;
    return static_cast<int>(
        operand == Operand::a
            ? slab * tiling_.held_rows + (tile.m.begin - outer_.rows.begin) / tiling_.tile.m
            : slab * tiling_.held_columns + (tile.n.begin - outer_.columns.begin) / tiling_.tile.n);
}

Block TilePlanner::tile_at(std::int64_t row, std::int64_t column, const Range& depth) const {
    return {lines_of(row, outer_.rows, tiling_.tile.m), lines_of(column, outer_.columns, tiling_.tile.n),
            depth};
}

schedule::Load TilePlanner::load_of(std::span<const Rect> pieces) const {
    schedule::Load load = ProductPlanner::load_of(pieces);
    if (memory_ == Memory::host) {
        return {load.share, load.memory};
    }
    const auto& [height, width, depth] = tiling_.tile;
    load.copy_bytes = std::min(height, width) * depth * kernels::element_bytes(product_.precision);
    const std::int64_t slabs = ceil_div(product_.k, depth);
    load.out_of_core = rooms_.for_a < slabs * ceil_div(outer_.rows.size(), height) ||
                       rooms_.for_b < slabs * ceil_div(outer_.columns.size(), width);
    return load;
}

void TilePlanner::add_tasks(const Rect& piece) {
    const Rect tiles{panels_over(piece.rows, outer_.rows, tiling_.tile.m),
                     panels_over(piece.columns, outer_.columns, tiling_.tile.n)};
    std::vector<Pass> passes;
    for (Range rows = tiles.rows; !rows.empty(); rows.begin += tiling_.block_rows) {
        for (Range columns = tiles.columns; !columns.empty(); columns.begin += tiling_.block_columns) {
            const Rect block{rows.first(tiling_.block_rows), columns.first(tiling_.block_columns)};
            if (tiling_.native_depth > 0) {
                passes.push_back({block, {0, tiling_.native_depth}, true});
            }
            for (Range depth{tiling_.native_depth, product_.k}; !depth.empty();
                 depth.begin += tiling_.tile.k) {
                passes.push_back({block, depth.first(tiling_.tile.k)});
            }
        }
    }
    for (const Pass& pass : passes) {
        add_pass(piece, pass, &pass == &passes.back() ? nullptr : &pass + 1);
    }
}

void TilePlanner::add_pass(const Rect& piece, const Pass& pass, const Pass* next) {
    const Rect& tiles = pass.tiles;
    const bool a_streams = tiles.rows.size() > rooms_.for_a;
    const bool b_streams = tiles.columns.size() > rooms_.for_b;
    // The finished part grows by a row or a column of tiles at a time. While it stays square, each upload
    // allows the most work. An operand with too few rooms must stream past all of the other.
    Rect done{tiles.rows.first(b_streams ? tiles.rows.size() : 0),
              tiles.columns.first(a_streams ? tiles.columns.size() : 0)};
    while (done != tiles) {
        const bool is_wide = done.rows.size() * tiling_.tile.m <= done.columns.size() * tiling_.tile.n;
        if (done.columns == tiles.columns || (done.rows != tiles.rows && is_wide)) {
            for (std::int64_t column = done.columns.begin; column < done.columns.end; ++column) {
                add_tile(piece, done.rows.end, column, pass);
            }
            ++done.rows.end;
            fetch_ahead(Operand::b, a_streams ? next : nullptr, 1.0 * done.area() / tiles.area());
        } else {
            for (std::int64_t row = done.rows.begin; row < done.rows.end; ++row) {
                add_tile(piece, row, done.columns.end, pass);
            }
            ++done.columns.end;
            fetch_ahead(Operand::a, b_streams ? next : nullptr, 1.0 * done.area() / tiles.area());
        }
    }
}

void TilePlanner::fetch_ahead(Operand held, const Pass* next, double fraction) {
    const std::int64_t in_block = held == Operand::a ? tiling_.block_rows : tiling_.block_columns;
    if (next == nullptr || std::ssize(rings_[held].holds) < 2 * in_block) {
        return;
    }
    const Range& panels = held == Operand::a ? next->tiles.rows : next->tiles.columns;
    for (std::int64_t panel = panels.begin; panel + 1 - panels.begin <= fraction * panels.size(); ++panel) {
        place_panel(held, tile_at(panel, panel, next->k), *next);
    }
}

void TilePlanner::add_tile(const Rect& piece, std::int64_t row, std::int64_t column, const Pass& pass) {
    const Block tile = tile_at(row, column, pass.k);
    const Block block{common(tile.m, piece.rows), common(tile.n, piece.columns), pass.k};
    const int a_room = place_panel(Operand::a, tile, pass);
    const int b_room = place_panel(Operand::b, tile, pass);
    const Rect c = place_of(Operand::c, block, row % tiling_.held_rows, column % tiling_.held_columns);
    const bool copies = memory_ == Memory::device;
    if (copies && !tiling_.resident && pass.k.begin == 0 && product_.beta != 0) {
        schedule_.add_copy(addresses_.copy(Activity::upload, Operand::c, block, c));
    }
    schedule::Task task = copies ? addresses_.multiply(block, {{place_of(Operand::a, block, a_room, 0),
                                                                place_of(Operand::b, block, 0, b_room), c}})
                                 : addresses_.multiply_in_host(block);
    if (!pass.is_native) {
        kernels::EmulatedCall call = emulated(EmulationStep::multiply, block);
        call.a = {a_room, block.m.begin - tile.m.begin};
        call.b = {rooms_.for_a + b_room, block.n.begin - tile.n.begin};
        task.command = call;
        // It may convert its whole panels, and needs their rooms unchanged however few of their lines it
        // uses.
        task.a.cells = place_of(Operand::a, tile, a_room, 0);
        task.b.cells = place_of(Operand::b, tile, 0, b_room);
    }
    schedule_.graph.add(std::move(task));
    if (copies && pass.k.end == product_.k) {
        schedule_.add_copy(addresses_.copy(Activity::download, Operand::c, block, c));
    }
}

int TilePlanner::place_panel(Operand operand, const Block& tile, const Pass& pass) {
    Ring& ring = (pass.is_native ? native_rings_ : rings_)[operand];
    if (const auto found = std::ranges::find(ring.holds, tile.of(operand)); found != ring.holds.end()) {
        return static_cast<int>(found - ring.holds.begin());
    }
    const int room = tiling_.resident
                         ? resident_room(operand, tile)
                         : std::exchange(ring.next, (ring.next + 1) % static_cast<int>(ring.holds.size()));
    ring.holds[room] = tile.of(operand);
    const Rect place = place_of(operand, tile, room, room);
    const bool copies = memory_ == Memory::device;
    if (copies && !tiling_.resident) {
        schedule_.add_copy(addresses_.copy(Activity::upload, operand, tile, place));
    }
    if (!pass.is_native) {
        kernels::EmulatedCall call =
            emulated(operand == Operand::a ? EmulationStep::survey_a : EmulationStep::survey_b, tile);
        call.a.room = room;
        call.b.room = rooms_.for_a + room;
        // To the graph, a survey writes its panel, which so stands for all that the room holds.
        schedule_.graph.add(
            {.device = device_,
             .activity = copies ? Activity::compute : Activity::cpu,
             .lane = recipe_.compute_lanes > 1 ? Lane::second_compute : Lane::compute,
             .command = call,
             .c = copies ? addresses_.on_device(operand, place) : addresses_.in_host(operand, tile)});
    }
    return room;
}

Rect TilePlanner::place_of(Operand operand, const Block& block, std::int64_t row_position,
                           std::int64_t column_position) const {
    const auto moved = [](const Range& range, const Range& outer, std::int64_t lines, std::int64_t position) {
        const std::int64_t begin = position * lines + (range.begin - outer.begin) % lines;
        return Range{begin, begin + range.size()};
    };
    return Block{moved(block.m, outer_.rows, tiling_.tile.m, row_position),
                 moved(block.n, outer_.columns, tiling_.tile.n, column_position),
                 moved(block.k, {}, tiling_.tile.k, 0)}
        .of(operand);
}

kernels::EmulatedCall TilePlanner::emulated(EmulationStep step, const Block& block) const {
    return {step, call_of(product_, block), tiling_.accuracy, rooms_};
}

} // namespace splitpoint::ops::gemm
