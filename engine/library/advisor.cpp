#include "engine/library/advisor.hpp"

#include "engine/library/guest.hpp"
#include "engine/ops/gemm/calibration.hpp"
#include "engine/ops/gemm/operands.hpp"
#include "engine/ops/gemm/verifier.hpp"
#include "kernels/api/error.hpp"

#include <fmt/core.h>

namespace splitpoint::offload {

namespace {

constexpr std::int64_t least_trial_side = 64;
constexpr std::int64_t most_trial_side = 4096;
constexpr std::int64_t checked_side = 256;
constexpr std::size_t most_assignments = 4096;

/// The program's results cannot be verified, as its data may hold NaN. So the device is, on ours.
void check_device(execute::Unit& unit, const ops::gemm::Product& product, ops::gemm::Operands& operands,
                  const ops::gemm::Assignment& assignment) {
    operands.reset_result(true);
    const ops::gemm::Verifier verifier(product.call, product.host, ops::gemm::Data::random, 1,
                                       unit.machine.helpers());
    launch_alone(unit, *accelerator_part(unit, product, assignment, schedule::Region{product.result()}),
                 execute::Purpose::check);
    if (const auto fault =
            verifier.check(product.emulation.value_or(ops::gemm::Emulation{}).accuracy).fault) {
        throw kernels::DeviceError(fmt::format("{} computes wrongly: {}", unit.info.id, *fault));
    }
}

/// A corner, by the schedule that such a product would get.
void check_pipeline(execute::Unit& unit, ops::gemm::Product corner, ops::gemm::Operands& operands,
                    const ops::gemm::Calibration& costs) {
    corner.call.m = corner.call.n = corner.call.k = std::min(corner.call.m, checked_side);
    check_device(unit, corner, operands,
                 ops::gemm::AcceleratorProfile(unit, corner, costs)
                     .assign({corner.result()}, unit.station->most_stagers()));
}

schedule::Footprint footprint_in_one_call(execute::Unit& unit, Precision precision, const Shape& shape) {
    return ops::gemm::footprint_of(unit, {precision, shape.m, shape.n, shape.k}, {{0, shape.m}, {0, shape.n}},
                                   {});
}

/// From a size that depends on the device, CLBlast turns to another kernel: the one that needs scratch
/// memory.
bool reaches_large_kernel(execute::Unit& unit, Precision precision, const Shape& shape) {
    return footprint_in_one_call(unit, precision, shape).bytes[schedule::Footprint::scratch] > 0;
}

/// In one call, as a schedule's strips might each be too small. The sides differ, and none is whole tiles.
void check_large_kernel(execute::Unit& unit, Precision precision) {
    Shape shape{72, 200, 40};
    while (!reaches_large_kernel(unit, precision, shape)) {
        shape = {shape.m + 64, shape.n + 64, shape.k + 64};
    }
    // Of all calls with so much work, one near a cube needs the least memory.
    if (!unit.station->limits().admit(footprint_in_one_call(unit, precision, shape))) {
        return;
    }
    const KeptSignalHandlers handlers;
    ops::gemm::Operands operands({.precision = precision, .memory = MemoryMode::pageable}, shape,
                                 unit.machine);
    check_device(unit, {operands.product(), operands.host()}, operands, {.route = Route::driver});
}

} // namespace

Advisor::Scale Advisor::scale_of(const execute::Unit& unit, const ops::gemm::Product& product) {
    const double flops = schedule::flops_of(product.call);
    std::int64_t side = least_trial_side;
    while (side < most_trial_side && gemm_flops({4 * side, 4 * side, 4 * side}) <= flops) {
        side *= 4;
    }
    return {unit.index, product.call.precision, side,
            product.emulation ? std::optional(product.emulation->accuracy) : std::nullopt};
}

void Advisor::prepare(execute::Unit& unit, const ops::gemm::Product& product) {
    const kernels::Gemm& call = product.call;
    if (const Scale scale = scale_of(unit, product); !costs_.contains(scale)) {
        calibrate(unit, scale);
    }
    if (const std::pair key{unit.index, call.precision};
        !large_kernel_checked_.contains(key) &&
        reaches_large_kernel(unit, call.precision, {call.m, call.n, call.k})) {
        check_large_kernel(unit, call.precision);
        large_kernel_checked_.insert(key);
    }
}

void Advisor::calibrate(execute::Unit& unit, const Scale& scale) {
    const auto [device, precision, side, accuracy] = scale;
    unit.require(precision);
    const KeptSignalHandlers handlers;
    ops::gemm::Operands operands({.precision = precision, .memory = MemoryMode::pageable}, {side, side, side},
                                 unit.machine);
    // With no native part, so that it is emulation which is checked.
    const ops::gemm::Product trial{operands.product(), operands.host(),
                                   accuracy ? std::optional(ops::gemm::Emulation{*accuracy}) : std::nullopt};
    ops::gemm::Calibration costs = ops::gemm::calibrate(unit, trial);
    // The program's operands may overlap or be read-only, and then cannot be registered.
    costs.routes.erase(Route::registered);
    check_pipeline(unit, trial, operands, costs);
    costs_.emplace(scale, std::move(costs));
}

ops::gemm::Assignment Advisor::assign(execute::Unit& unit, const ops::gemm::Product& product,
                                      const schedule::Region& region) {
    const kernels::Gemm& call = product.call;
    const auto& [rows, columns] = region.outer;
    const Scale scale = scale_of(unit, product);
    const Piece piece{call.m,
                      call.n,
                      call.k,
                      call.transpose_a,
                      call.transpose_b,
                      rows.begin,
                      rows.end,
                      columns.begin,
                      columns.end,
                      region.corner.rows.size(),
                      region.corner.columns.size()};
    if (const auto known = assignments_.find({scale, piece}); known != assignments_.end()) {
        return known->second;
    }
    if (assignments_.size() == most_assignments) {
        assignments_.clear();
    }
    const ops::gemm::AcceleratorProfile profile(unit, product, costs_.at(scale));
    return assignments_.emplace(std::pair(scale, piece), profile.assign(region, unit.station->most_stagers()))
        .first->second;
}

} // namespace splitpoint::offload
