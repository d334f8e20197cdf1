#include "engine/core/policy/policy.hpp"

#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/dense.hpp"
#include "engine/core/policy/put_text.hpp"
#include "engine/core/protocol/board.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/core/types/input_error.hpp"

#include <algorithm>

namespace splitpoint::exec {
namespace {

double most_waste_of(const Policy& policy, const Rule& rule) {
    if (!rule.gain) {
        // The first release recorded a rule's run and not its gain, which may be no more than the least.
        return rule.run ? 1 : HUGE_VAL;
    }
    // Calls that waste work give the CPU no piece, and so gain only the accelerators' part.
    const auto cpu = std::ranges::find(policy.devices, cpu_id) - policy.devices.begin();
    const double alone = cpu < std::ssize(rule.shares) ? 1 - rule.shares[cpu] : 1;
    return std::max(alone * *rule.gain / least_gain, 1.0);
}

} // namespace

bool Policy::offloads(const Rule& rule) const {
    return !std::ranges::equal(devices, rule.shares,
                               [](const std::string& id, double share) { return is_cpu(id) || share == 0; });
}

std::string_view workload_of(Basis basis) {
    constexpr std::array<std::string_view, offload::basis_count> names{
        "gemm", "syrk", "trsm", "lu", "cholesky", "qr", "eigh", "eigh", "svd", "svd"};
    return names.at(static_cast<std::size_t>(basis));
}

bool is_values_only(Basis basis) {
    return basis == Basis::eigh_values || basis == Basis::svd_values;
}

std::optional<Basis> basis_named(std::string_view workload, bool values_only) {
    for (const Basis basis : policy_bases) {
        if (workload_of(basis) == workload && is_values_only(basis) == values_only) {
            return basis;
        }
    }
    return std::nullopt;
}

Plan plan_of(Basis basis, Precision precision) {
    Plan plan{
        .workload = std::string(workload_of(basis)), .precision = precision, .memory = MemoryMode::pageable};
    kinds::values_only.set(plan, is_values_only(basis));
    return plan;
}

Policy forced_policy(const std::vector<std::string>& devices, const Shares& shares,
                     std::optional<double> emulation) {
    constexpr Shape least{1, 1, 1};
    validate(Plan{.sizes = {least}, .devices = devices, .shares = {shares}});
    Policy policy{.devices = devices};
    for (const Basis basis : policy_bases) {
        const Shape size = fitted({.workload = std::string(workload_of(basis)), .sizes = {least}}).sizes[0];
        for (const Precision precision : policy_precisions) {
            policy.rules.push_back({.precision = precision,
                                    .size = size,
                                    .shares = shares_per_device(shares, devices.size()),
                                    .basis = basis});
        }
    }
    if (emulation) {
        policy.rules.front().method = Method::emulated;
        policy.rules.front().accuracy = *emulation;
    }
    if (!policy.offloads(policy.rules.front())) {
        throw InputError("--force needs a device other than the CPU, with a share above 0");
    }
    return policy;
}

void post_policy(const Policy& policy, offload::Orders& orders) {
    // So that a rule covers its own size, whichever way the products of its sides are rounded.
    constexpr double slack = 1 - 1e-12;
    for (const std::string& id : policy.devices) {
        offload::BoardDevice& device = orders.devices.at(orders.device_count++);
        offload::put_text(device.id, id);
        if (policy.hardware) {
            offload::put_text(device.name, find_device(*policy.hardware, id).value_or(DeviceInfo()).name);
        }
    }
    for (const Rule& rule : policy.rules) {
        const Shape product = offload::Likeness{rule.basis, rule.size}.product();
        offload::BoardRule& posted = orders.rules.at(orders.rule_count++);
        posted = {.precision = rule.precision,
                  .offloads = policy.offloads(rule),
                  .flops = slack * gemm_flops(product),
                  .intensity = slack * offload::intensity_of(product),
                  .emulates = rule.method == Method::emulated,
                  .accuracy = rule.accuracy,
                  .run = rule.run.value_or(0),
                  .basis = rule.basis,
                  .most_waste = most_waste_of(policy, rule)};
        std::ranges::copy(rule.shares, posted.shares.begin());
        orders.least_flops = std::min(orders.least_flops, posted.offloads ? posted.flops : HUGE_VAL);
    }
    std::ranges::stable_sort(
        std::span(orders.rules.data(), orders.rule_count), std::greater{},
        [](const offload::BoardRule& rule) { return std::cbrt(rule.flops) * rule.intensity; });
}

} // namespace splitpoint::exec
