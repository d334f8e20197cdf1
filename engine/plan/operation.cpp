#include "engine/plan/operation.hpp"

#include "engine/plan/format.hpp"
#include "engine/plan/options.hpp"
#include "engine/plan/workloads/kind.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace splitpoint {

std::string format_parameters(const Plan& plan) {
    const WorkloadKind* kind = find_kind(plan.workload);
    if (kind == nullptr || kind->dimensions == 3) {
        return "";
    }
    std::vector<std::string> parts;
    for (const PlanOption& option : plan_options()) {
        const std::string value = option.get(plan);
        // Methods and block sizes are axes, as shares are: each point names its own.
        if (std::ranges::count(kind->options, option.key) > 0 && option.key != "methods" &&
            option.key != "blocks" && option.kind != PlanOption::Kind::file && !value.empty() &&
            value != "false") {
            std::string words = option.key;
            std::ranges::replace(words, '_', ' ');
            parts.push_back(option.kind == PlanOption::Kind::flag ? words : words + " " + printable(value));
        }
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string format_operation(const Plan& plan) {
    const WorkloadKind* kind = find_kind(plan.workload);
    if (kind == nullptr || kind->dimensions == 3) {
        return fmt::format("C = {} A{} B{} + {} C", plan.alpha, plan.transpose_a ? "'" : "",
                           plan.transpose_b ? "'" : "", plan.beta);
    }
    const std::string parameters = format_parameters(plan);
    return kind->summary + (parameters.empty() ? "" : " (" + parameters + ")");
}

bool counts_integers(Precision precision) {
    return precision == Precision::i32 || precision == Precision::i8;
}

std::string format_rate(Precision precision, double gflops) {
    std::string text = format_gflops(gflops);
    return counts_integers(precision) ? text.erase(text.rfind("FLOP"), 2) : text;
}

std::string format_rate(const Plan& plan, std::string_view method, double gflops) {
    const Method* known = find_method(plan, method);
    return format_rate(plan.precision, gflops) + (known != nullptr && known->shortcut ? " equiv." : "");
}

} // namespace splitpoint
