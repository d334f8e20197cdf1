#include "engine/ops/gemm/planner/planner.hpp"

#include "engine/ops/gemm/planner/block_planner.hpp"
#include "engine/ops/gemm/planner/strip_planner.hpp"
#include "engine/ops/gemm/planner/tile_planner.hpp"
#include "engine/ops/gemm/planner/tiling.hpp"

namespace splitpoint::ops::gemm {
namespace {

double share_of(const Gemm& product, std::span<const Rect> pieces) {
    return static_cast<double>(schedule::area_of(pieces)) / static_cast<double>(product.m * product.n);
}

class ProcessorPlanner final : public schedule::Planner {
public:
    ProcessorPlanner(const Gemm& product, const Placement& placement)
        : Planner(placement.device, product.precision), product_(product),
          addresses_(product, {}, placement) {
        schedule_.largest_call = addresses_.multiply_in_host(whole_of(product));
    }

private:
    void add_tasks(const Rect& piece) override {
        schedule_.graph.add(addresses_.multiply_in_host({piece.rows, piece.columns, {0, product_.k}}));
    }

    schedule::Load load_of(std::span<const Rect> pieces) const override {
        return {share_of(product_, pieces)};
    }

    Gemm product_;
    Addresses addresses_;
};

} // namespace

ProductPlanner::ProductPlanner(const Gemm& product, const Rect& outer, const Recipe& recipe,
                               const Placement& placement)
    : Planner(placement.device, product.precision), product_(product), outer_(outer), recipe_(recipe),
      layout_(layout_of(product, outer, recipe)), addresses_(product, layout_, placement) {
    schedule_.largest_call = addresses_.multiply(largest_block(product, outer, recipe));
}

schedule::Load ProductPlanner::load_of(std::span<const Rect> pieces) const {
    const std::int64_t elements = schedule_.resident ? 0 : minimum_elements(product_, pieces);
    return {.share = share_of(product_, pieces),
            .memory = layout_.memory,
            .minimum_bytes = elements * kernels::element_bytes(product_.precision),
            .copy_bytes = layout_.memory.total_bytes() / 3,
            .out_of_core = recipe_.form == Form::blocks};
}

std::unique_ptr<schedule::Planner> make_planner(const Gemm& product, const Rect& outer, const Recipe& recipe,
                                                const Placement& placement) {
    if (recipe.form == Form::blocks) {
        return std::make_unique<BlockPlanner>(product, outer, recipe, placement);
    }
    if (recipe.form == Form::tiles) {
        return std::make_unique<TilePlanner>(product, outer, recipe, placement, TilePlanner::Memory::device);
    }
    return std::make_unique<StripPlanner>(product, outer, recipe, placement);
}

std::unique_ptr<schedule::Planner> make_processor_planner(const Gemm& product, const Rect& outer,
                                                          const std::optional<Emulation>& emulation,
                                                          const Placement& placement) {
    if (emulation) {
        return std::make_unique<TilePlanner>(product, outer,
                                             processor_tiles(product, outer, emulation->accuracy), placement,
                                             TilePlanner::Memory::host);
    }
    return std::make_unique<ProcessorPlanner>(product, placement);
}

std::unique_ptr<schedule::Planner> plan(const Gemm& product, const Region& region, const Recipe& recipe,
                                        const Placement& placement) {
    auto planner = make_planner(product, region.outer, recipe, placement);
    for (const Rect& rect : region.rects(recipe.by_columns)) {
        planner->append(rect);
    }
    return planner;
}

std::int64_t minimum_elements(const Gemm& product, std::span<const Rect> rects) {
    RangeSet rows;
    RangeSet columns;
    for (const Rect& rect : rects) {
        rows.insert(rect.rows);
        columns.insert(rect.columns);
    }
    return (rows.size() + columns.size()) * product.k +
           (product.beta == 0 ? 1 : 2) * schedule::area_of(rects);
}

} // namespace splitpoint::ops::gemm
