#pragma once

#include "engine/ops/gemm/planner/addresses.hpp"

#include <memory>

namespace splitpoint::ops::gemm {

/// What the planners of an accelerator's forms share. Every piece must lie in `outer`.
class ProductPlanner : public schedule::Planner {
public:
    ProductPlanner(const Gemm& product, const Rect& outer, const Recipe& recipe, const Placement& placement);

protected:
    schedule::Load load_of(std::span<const Rect> pieces) const override;

    Gemm product_;
    Rect outer_;
    Recipe recipe_;
    Layout layout_;
    Addresses addresses_;
};

std::unique_ptr<schedule::Planner> make_planner(const Gemm& product, const Rect& outer, const Recipe& recipe,
                                                const Placement& placement = {});

/// One BLAS call for each piece, or else emulated tiles.
std::unique_ptr<schedule::Planner> make_processor_planner(const Gemm& product, const Rect& outer,
                                                          const std::optional<Emulation>& emulation,
                                                          const Placement& placement);

/// The planner that has all of a fixed piece.
std::unique_ptr<schedule::Planner> plan(const Gemm& product, const Region& region, const Recipe& recipe,
                                        const Placement& placement = {});

/// The elements that must cross the link for these rectangles if each crosses once.
std::int64_t minimum_elements(const Gemm& product, std::span<const Rect> rects);

} // namespace splitpoint::ops::gemm
