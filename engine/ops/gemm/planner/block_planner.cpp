#include "engine/ops/gemm/planner/block_planner.hpp"

namespace splitpoint::ops::gemm {

void BlockPlanner::add_tasks(const Rect& piece) {
    const std::int64_t height = even_part(piece.rows.size(), recipe_.block.m);
    const std::int64_t width = even_part(piece.columns.size(), recipe_.block.n);
    for (Range rows = piece.rows; !rows.empty(); rows.begin += height) {
        for (Range columns = piece.columns; !columns.empty(); columns.begin += width) {
            add_block({rows.first(height), columns.first(width)});
        }
    }
}

void BlockPlanner::add_block(const Rect& rect) {
    for (Range depth{0, product_.k}; !depth.empty(); depth.begin += recipe_.block.k) {
        const Block panel{rect.rows, rect.columns, depth.first(recipe_.block.k)};
        const Rect a = place_panel(Operand::a, panel);
        const Rect b = place_panel(Operand::b, panel);
        const bool first = panel.k.begin == 0;
        const bool last = panel.k.end == product_.k;
        const std::int64_t height = first || last ? recipe_.strip : rect.rows.size();

        for (Range rows = rect.rows; !rows.empty(); rows.begin += height) {
            const Range strip = rows.first(height);
            const Range local{strip.begin - rect.rows.begin, strip.end - rect.rows.begin};
            const Block block{strip, panel.n, panel.k};
            const Rect c{local, b.columns};
            if (first && product_.beta != 0) {
                schedule_.graph.add(addresses_.copy(Activity::upload, Operand::c, block, c));
            }
            schedule_.graph.add(addresses_.multiply(block, {{Rect{local, a.columns}, b, c}}));
            if (last) {
                schedule_.graph.add(addresses_.copy(Activity::download, Operand::c, block, c));
            }
        }
    }
}

Rect BlockPlanner::place_panel(Operand operand, const Block& panel) {
    Slots& slots = slots_[operand];
    const Rect wanted = panel.of(operand);
    if (slots.holds[slots.latest] != wanted) {
        slots.latest = 1 - slots.latest;
    }
    const std::int64_t start = slots.latest * recipe_.block.k;
    const Rect place =
        Block{{0, panel.m.size()}, {0, panel.n.size()}, {start, start + panel.k.size()}}.of(operand);
    if (slots.holds[slots.latest] != wanted) {
        slots.holds[slots.latest] = wanted;
        schedule_.graph.add(addresses_.copy(Activity::upload, operand, panel, place));
    }
    return place;
}

} // namespace splitpoint::ops::gemm
