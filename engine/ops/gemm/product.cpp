#include "engine/ops/gemm/product.hpp"

namespace splitpoint::ops::gemm {

execute::HostStores Product::stores() const {
    const auto extent = [&](Operand operand, const kernels::HostMatrix& matrix) {
        const Rect stored = as_stored(call, operand, whole_of(call).of(operand));
        const std::int64_t elements = (stored.rows.size() - 1) * matrix.stride + stored.columns.size();
        return kernels::HostBuffer(matrix.data, elements * element_bytes(call.precision));
    };
    return {extent(Operand::a, host.a), extent(Operand::b, host.b), extent(Operand::c, host.c)};
}

Placement Product::placement(const execute::Unit& unit) const {
    return {unit.index, {{host.a.stride, host.b.stride, host.c.stride}}};
}

schedule::Footprint footprint_of(execute::Unit& unit, const Gemm& call, const Rect& outer,
                                 const Recipe& recipe) {
    return unit.station->footprint_of(make_planner(call, outer, recipe, {unit.index})->schedule(),
                                      unit.index);
}

std::unique_ptr<execute::Part> accelerator_part(execute::Unit& unit, const Product& product,
                                                const Assignment& assignment, const Region& region) {
    return accelerator_part(
        unit, product, assignment,
        plan(product.call, region, assignment.recipe, product.placement(unit))->schedule());
}

std::unique_ptr<execute::Part> accelerator_part(execute::Unit& unit, const Product& product,
                                                const Assignment& assignment, schedule::Schedule schedule) {
    return make_accelerator_part(unit, std::make_shared<execute::Job>(std::move(schedule), product.stores()),
                                 assignment.route, assignment.stagers);
}

std::unique_ptr<execute::Part> copying_part(execute::Unit& unit, const Product& product,
                                            const Assignment& transfer, std::span<const Operand> operands) {
    const Recipe recipe{.form = Form::strips, .strip = 1};
    const Block all = whole_of(product.call);
    const Addresses addresses(product.call, layout_of(product.call, product.result(), recipe),
                              product.placement(unit));
    schedule::Schedule copies =
        make_planner(product.call, product.result(), recipe, {unit.index})->schedule();
    for (const Operand operand : operands) {
        copies.graph.add(addresses.copy(operand == Operand::c ? Activity::download : Activity::upload,
                                        operand, all, all.of(operand)));
    }
    return accelerator_part(unit, product, transfer, std::move(copies));
}

std::unique_ptr<execute::Part> processor_part(execute::Unit& unit, const Product& product, int threads,
                                              const Region& region) {
    const auto planner =
        make_processor_planner(product.call, region.outer, product.emulation, product.placement(unit));
    for (const Rect& rect : region.rects()) {
        planner->append(rect);
    }
    return make_processor_part(unit, std::make_shared<execute::Job>(planner->schedule(), product.stores()),
                               threads);
}

} // namespace splitpoint::ops::gemm
