#pragma once

#include "engine/core/types/shape.hpp"
#include "engine/runtime/schedule/operand.hpp"
#include "engine/runtime/schedule/schedule.hpp"

namespace splitpoint::ops::gemm {

using kernels::Gemm;
using schedule::ceil_div;
using schedule::Lane;
using schedule::Operand;
using schedule::PerOperand;
using schedule::Range;
using schedule::Rect;
using schedule::Region;
using schedule::tile_friendly;
using schedule::with_sliver;

/// Part of a product. Its rectangles are those of op(A), op(B) and C, whichever way they are stored.
struct Block {
    Range m;
    Range n;
    Range k;

    Rect of(Operand operand) const {
        return operand == Operand::a ? Rect{m, k} : operand == Operand::b ? Rect{k, n} : Rect{m, n};
    }
};

enum class Form {
    serial,   ///< Copy, multiply, copy, in one queue.
    direct,   ///< Copy, then multiply straight into host memory: one command fewer for small products.
    strips,   ///< The pipeline for operands that fit. Each is uploaded once.
    blocks,   ///< Out of core: a block of C stays while panels of A and B stream past it.
    resident, ///< Multiplications alone, on operands that are already there.
    tiles,    ///< Emulation: see Tiling.
};

/// What a plan or a policy asks of emulation.
struct Emulation {
    double accuracy = 0;  ///< See kernels::EmulatedCall.
    bool may_mix = false; ///< Some of the work may be native, where that ends sooner.
};

/// Panels of A and B arrive in rooms, where they are converted once, and C is computed tile by tile. A block
/// of tiles goes through all of K before the next one starts. Only one of its operands may have more panels
/// than rooms.
struct Tiling {
    double accuracy = 0;
    Shape tile;                  ///< The lines of a panel of A and of B, and their depth.
    std::int64_t block_rows = 1; ///< In tiles, like the next three.
    std::int64_t block_columns = 1;
    std::int64_t held_rows = 1; ///< Of C on the device.
    std::int64_t held_columns = 1;
    int rooms_for_a = 1;
    int rooms_for_b = 1;
    /// This much of K comes first, and is multiplied natively. It can start long before a whole panel is up.
    /// It needs tiles as deep as K.
    std::int64_t native_depth = 0;
    bool resident = false;

    bool operator==(const Tiling&) const = default;
};

kernels::Rooms rooms_of(const Gemm& product, const Tiling& tiling);

/// How one accelerator goes through its piece.
///
/// In `strips`, one operand (B, or A when `by_columns`) is held whole while the other streams in strips, and
/// each strip of C goes down as soon as it is computed. So that the device need not idle until all of the
/// held operand is up, that one arrives in slabs along K, and the first `lead` rows are accumulated slab by
/// slab.
struct Recipe {
    Form form = Form::serial;
    bool by_columns = false;
    std::int64_t lead = 0;
    std::int64_t slab = 0; ///< The depth of the first one.
    double growth = 0;     ///< Each later slab is deeper by this fraction of the one before.
    /// The lead's own operand goes up at least this deep at a time: its slabs are strided, which is slow.
    std::int64_t lead_depth = 0;
    std::int64_t strip = 0;
    bool tapered = false; ///< Small last strips: nothing overlaps their download.
    int compute_lanes = 1;
    Shape block;        ///< `blocks` only: the block of C, and the depth of a panel.
    bool padded = true; ///< Device rows are padded to an alignment that the fast kernels need.
    /// Uploads run only one multiplication ahead. A card's copy engine serves one queue for as long as that
    /// has work, so uploads that are not yet needed would keep another device of the card waiting.
    bool paced = false;
    Tiling tiling; ///< `tiles` only.

    bool operator==(const Recipe&) const = default;
};

inline Block whole_of(const Gemm& product) {
    return {{0, product.m}, {0, product.n}, {0, product.k}};
}

inline Rect result_of(const Gemm& product) {
    return whole_of(product).of(Operand::c);
}

/// The library call for one block. Only the first block along K scales what C held; the others add to it.
Gemm call_of(const Gemm& product, const Block& block);

/// No multiplication of the recipe is longer than this in any dimension.
Block largest_block(const Gemm& product, const Rect& outer, const Recipe& recipe);

/// A rectangle of op(X) as a rectangle of X.
Rect as_stored(const Gemm& product, Operand operand, const Rect& rect);

/// The device buffers of a recipe.
struct Layout {
    PerOperand<std::int64_t> stride; ///< In elements.
    schedule::Footprint memory;
};

/// `outer` bounds the part of C that the device may be given.
Layout layout_of(const Gemm& product, const Rect& outer, const Recipe& recipe);

/// The length of equal parts of `length` that are no longer than `limit`.
inline std::int64_t even_part(std::int64_t length, std::int64_t limit) {
    return std::min({length, limit, tile_friendly(ceil_div(length, ceil_div(length, limit)))});
}

/// Sums in 16 bits would lose accuracy at every cut, so such products are never cut along K.
inline bool may_split_k(const Gemm& product) {
    return kernels::element_bytes(product.precision) > 2;
}

} // namespace splitpoint::ops::gemm
