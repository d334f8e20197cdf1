#include "engine/ops/gemm/planner/recipe.hpp"

#include "kernels/api/moduli.hpp"

namespace splitpoint::ops::gemm {
namespace {

/// The part of the operand that has a place on the device at one time.
Rect held_of(const Gemm& product, const Rect& outer, const Recipe& recipe, Operand operand) {
    if (recipe.form == Form::blocks) {
        // There are two panels, one after the other along K.
        return Block{{0, recipe.block.m}, {0, recipe.block.n}, {0, 2 * recipe.block.k}}.of(operand);
    }
    if (recipe.form == Form::tiles) {
        const Tiling& tiling = recipe.tiling;
        const std::int64_t down = operand == Operand::c ? tiling.held_rows : tiling.rooms_for_a;
        const std::int64_t across = operand == Operand::c ? tiling.held_columns : tiling.rooms_for_b;
        return Block{{0, down * tiling.tile.m}, {0, across * tiling.tile.n}, {0, tiling.tile.k}}.of(operand);
    }
    return Block{outer.rows, outer.columns, {0, product.k}}.of(operand);
}

} // namespace

kernels::Rooms rooms_of(const Gemm& product, const Tiling& tiling) {
    const auto& [rows, columns, depth] = tiling.tile;
    return {tiling.rooms_for_a,
            tiling.rooms_for_b,
            rows,
            columns,
            depth,
            kernels::most_moduli(product.precision, depth, tiling.accuracy) *
                element_parts(product.precision)};
}

Gemm call_of(const Gemm& product, const Block& block) {
    Gemm call = product;
    call.m = block.m.size();
    call.n = block.n.size();
    call.k = block.k.size();
    call.beta = block.k.begin == 0 ? product.beta : 1;
    return call;
}

Block largest_block(const Gemm& product, const Rect& outer, const Recipe& recipe) {
    if (recipe.form == Form::blocks || recipe.form == Form::tiles) {
        const Shape& sides = recipe.form == Form::blocks ? recipe.block : recipe.tiling.tile;
        return {{0, sides.m}, {0, sides.n}, {0, sides.k}};
    }
    Block block{outer.rows, outer.columns, {0, product.k}};
    if (recipe.form == Form::strips) {
        Range& along = recipe.by_columns ? block.n : block.m;
        along = along.first(with_sliver(std::max(recipe.lead, recipe.strip)));
    }
    return block;
}

Rect as_stored(const Gemm& product, Operand operand, const Rect& rect) {
    const bool transposed =
        (operand == Operand::a && product.transpose_a) || (operand == Operand::b && product.transpose_b);
    return transposed ? Rect{rect.columns, rect.rows} : rect;
}

Layout layout_of(const Gemm& product, const Rect& outer, const Recipe& recipe) {
    const std::int64_t element = kernels::element_bytes(product.precision);
    Layout layout;
    for (const Operand operand : schedule::all_operands) {
        const Rect stored = as_stored(product, operand, held_of(product, outer, recipe, operand));
        const std::int64_t row_bytes = stored.columns.size() * element;
        // Short rows stay as they are: padding would turn one copy into a slow strided one. So do
        // those whose stride might pass 32 bits.
        const bool pad = recipe.padded && row_bytes % 16 != 0 && row_bytes > 4096 && row_bytes < 1 << 30;
        layout.stride[operand] = (pad ? schedule::round_up(row_bytes, 128) : row_bytes) / element;
        layout.memory.bytes[store_of(operand)] = stored.rows.size() * layout.stride[operand] * element;
    }
    if (recipe.form == Form::tiles) {
        layout.memory.bytes[schedule::Footprint::scratch] = rooms_of(product, recipe.tiling).bytes();
    }
    return layout;
}

} // namespace splitpoint::ops::gemm
