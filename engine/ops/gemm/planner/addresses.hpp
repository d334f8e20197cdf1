#pragma once

#include "engine/ops/gemm/planner/recipe.hpp"

namespace splitpoint::ops::gemm {

/// Where a product's tasks run, and how its matrices lie in host memory. The defaults serve a simulation.
struct Placement {
    int device = 0;
    PerOperand<std::int64_t> host_strides; ///< 0 for rows without gaps.
};

/// Makes the tasks for blocks of one product. A `place` is a rectangle of the device's buffer for an operand.
class Addresses {
public:
    explicit Addresses(const Gemm& product, const Layout& layout = {}, const Placement& placement = {});

    schedule::Task copy(Activity direction, Operand operand, const Block& block, const Rect& place = {},
                        std::optional<Lane> lane = std::nullopt) const;
    schedule::Task multiply(const Block& block, const PerOperand<Rect>& places = {},
                            Lane lane = Lane::compute) const;

    /// The CPU's call, on the operands where they are.
    schedule::Task multiply_in_host(const Block& block) const;

    schedule::Access in_host(Operand operand, const Block& block) const;
    schedule::Access on_device(Operand operand, const Rect& place) const;

private:
    Gemm product_;
    Layout layout_;
    Placement placement_;
};

/// The places of `block` in buffers that hold everything which `outer` needs.
PerOperand<Rect> places_within(const Rect& outer, const Block& block);

} // namespace splitpoint::ops::gemm
