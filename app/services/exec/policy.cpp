#include "app/services/exec/policy.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/differences.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::exec {

bool emulates(const Policy& policy) {
    return std::ranges::count(policy.rules, Method::emulated, &Rule::method) > 0;
}

Plan with_emulation(Plan plan, std::optional<double> emulation) {
    if (emulation) {
        plan.methods = {Method::native, Method::emulated};
        kinds::accuracy.set(plan, Scalar(*emulation));
    }
    return plan;
}

std::string emulation_flags(std::optional<double> emulation) {
    if (!emulation) {
        return "";
    }
    return " --methods native,emulated" + (*emulation == 0 ? "" : " --accuracy " + spell_scalar(*emulation));
}

std::optional<std::string> misfit_of(const Policy& policy, const Hardware& hardware) {
    try {
        require_devices(hardware, policy.devices);
    } catch (const InputError& error) {
        return printable(error.what());
    }
    if (policy.hardware) {
        const auto differences = analysis::hardware_differences(*policy.hardware, hardware, policy.devices);
        if (!differences.empty()) {
            const auto& [what, before, after] = differences.front();
            return fmt::format("the policy is for other hardware ({}: {} there, {} here)", what, before,
                               after);
        }
    }
    return std::nullopt;
}

std::string division_text(const Policy& policy, const Rule& rule) {
    if (!policy.offloads(rule)) {
        return "the program's BLAS";
    }
    std::string text;
    for (std::size_t device = 0; device < policy.devices.size(); ++device) {
        if (const double share = rule.shares[device]; share > 0) {
            text += (text.empty() ? "" : ", ") + policy.devices[device];
            text += share < 1 ? " " + format_share(share) : "";
        }
    }
    return rule.method == Method::emulated ? text + ", emulated" + accuracy_phrase(rule.accuracy) : text;
}

tables::Table rules_table(const Policy& policy) {
    tables::Table table{
        .columns = {{"precision"}, tables::numbers("from size"), {"computed by"}, tables::numbers("run")}};
    for (const Rule& rule : policy.rules) {
        table.add({std::string(name_of(rule.precision)), format_shape(rule.size), division_text(policy, rule),
                   rule.run ? std::to_string(*rule.run) : ""});
    }
    return table;
}

} // namespace splitpoint::exec
