#pragma once

#include "engine/ops/gemm/planner/planner.hpp"

namespace splitpoint::ops::gemm {

/// Plans Form::tiles. Panels lie on a fixed grid over `outer`, so that later pieces can use them again.
class TilePlanner final : public ProductPlanner {
public:
    /// Where the operands are while they are multiplied. In the host's memory, nothing is copied.
    enum class Memory { device, host };

    TilePlanner(const Gemm& product, const Rect& outer, const Recipe& recipe, const Placement& placement,
                Memory memory);

private:
    /// One operand's rooms, which are given out in turn.
    struct Ring {
        std::vector<Rect> holds;
        int next = 0;
    };

    /// A block of tiles, over one slab of K.
    struct Pass {
        Rect tiles; ///< Counted along the grid.
        Range k;
        bool is_native = false;
    };

    void add_tasks(const Rect& piece) override;
    schedule::Load load_of(std::span<const Rect> pieces) const override;

    /// Resident operands are there before any piece is claimed. Each panel has a room of its own.
    void upload_everything();
    int resident_room(Operand operand, const Block& tile) const;

    Block tile_at(std::int64_t row, std::int64_t column, const Range& depth) const;

    void add_pass(const Rect& piece, const Pass& pass, const Pass* next);
    void add_tile(const Rect& piece, std::int64_t row, std::int64_t column, const Pass& pass);

    /// Places that fraction of the panels which the `next` pass will hold, if there are rooms for both
    /// passes'.
    void fetch_ahead(Operand held, const Pass* next, double fraction);

    /// Uploads and surveys the operand's panel of `tile`, unless a room has it. Returns that room.
    int place_panel(Operand operand, const Block& tile, const Pass& pass);

    /// Where the operand's part of `block` lies, if its panel or tile is at `position` in the buffer.
    Rect place_of(Operand operand, const Block& block, std::int64_t row_position,
                  std::int64_t column_position) const;
    kernels::EmulatedCall emulated(kernels::EmulationStep step, const Block& block) const;

    const Tiling& tiling_ = recipe_.tiling;
    Memory memory_;
    kernels::Rooms rooms_;
    /// Native panels lie in front of emulated ones, in the same buffers, so they have rings of their own.
    PerOperand<Ring> rings_;
    PerOperand<Ring> native_rings_;
};

} // namespace splitpoint::ops::gemm
