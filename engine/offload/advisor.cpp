#include "engine/offload/advisor.hpp"

#include "engine/offload/guest.hpp"
#include "engine/plan/names.hpp"
#include "engine/workloads/gemm/calibration.hpp"
#include "engine/workloads/gemm/operands.hpp"
#include "engine/workloads/gemm/verifier.hpp"
#include "kernels/api/error.hpp"

#include <fmt/core.h>

namespace splitpoint::offload {

namespace gemm = workloads::gemm;

namespace {

constexpr std::int64_t least_trial_side = 64;
constexpr std::int64_t most_trial_side = 4096;
constexpr std::int64_t checked_side = 256;
constexpr std::size_t most_assignments = 4096;

/// The program's results cannot be verified, as its data may hold NaN. So the device is, on ours.
void check_device(gemm::Site site, gemm::Operands& operands,
                  const std::map<gemm::Route, schedule::Costs>& costs) {
    site.product.m = site.product.n = site.product.k = std::min(site.product.m, checked_side);
    operands.reset_result(true);
    const gemm::Verifier verifier(site.product, site.host, gemm::Data::random, 1, site.machine.helpers());
    const schedule::Region all{site.result()};
    gemm::AcceleratorPart part(
        site, gemm::AcceleratorProfile(site, costs).assign(all, site.station().most_stagers()), all);
    execute::launch_alone(site.machine, site.device, part, execute::Purpose::check);
    if (const auto fault = verifier.check().fault) {
        throw kernels::DeviceError(fmt::format("{} computes wrongly: {}", site.unit().info.id, *fault));
    }
}

} // namespace

Advisor::Scale Advisor::scale_of(const gemm::Site& site) {
    const double flops = schedule::whole_of(site.product).flops();
    std::int64_t side = least_trial_side;
    while (side < most_trial_side && gemm_flops({4 * side, 4 * side, 4 * side}) <= flops) {
        side *= 4;
    }
    return {site.device, site.product.precision, side};
}

void Advisor::prepare(const gemm::Site& site) {
    const Scale scale = scale_of(site);
    if (costs_.contains(scale)) {
        return;
    }
    const auto [device, precision, side] = scale;
    const kernels::DeviceInfo& info = site.unit().info;
    if (const auto lack = info.unsupported.find(precision); lack != info.unsupported.end()) {
        throw workloads::Unsuitable(
            fmt::format("{} cannot compute in {}: {}", info.id, name_of(precision), lack->second));
    }
    const KeptSignalHandlers handlers;
    gemm::Operands operands({.precision = precision, .memory = MemoryMode::pageable}, {side, side, side},
                            site.machine);
    const gemm::Site trial{site.machine, device, operands.product(), operands.host()};
    Costs costs = gemm::calibrate(trial);
    // The program's operands may overlap or be read-only, and then cannot be registered.
    costs.erase(gemm::Route::registered);
    check_device(trial, operands, costs);
    costs_.emplace(scale, std::move(costs));
}

gemm::Assignment Advisor::assign(const gemm::Site& site, const schedule::Region& region) {
    const kernels::Gemm& product = site.product;
    const auto& [rows, columns] = region.outer;
    const Task task{static_cast<std::int64_t>(site.device),
                    static_cast<std::int64_t>(product.precision),
                    product.m,
                    product.n,
                    product.k,
                    product.transpose_a,
                    product.transpose_b,
                    rows.begin,
                    rows.end,
                    columns.begin,
                    columns.end,
                    region.corner.rows.size(),
                    region.corner.columns.size()};
    if (const auto known = assignments_.find(task); known != assignments_.end()) {
        return known->second;
    }
    if (assignments_.size() == most_assignments) {
        assignments_.clear();
    }
    const gemm::AcceleratorProfile profile(site, costs_.at(scale_of(site)));
    return assignments_.emplace(task, profile.assign(region, site.station().most_stagers())).first->second;
}

} // namespace splitpoint::offload
