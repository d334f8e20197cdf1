#include "engine/core/plan/operation.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/options.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace splitpoint {
namespace {

/// The options that say what is computed, without the files of the operands.
std::vector<std::string> parameters_of(const WorkloadKind& kind, const Plan& plan) {
    std::vector<std::string> parts;
    for (const WorkloadOption* declared : kind.options) {
        const PlanOption& option = plan_option(declared->key);
        const std::string value = option.get(plan);
        if (!option.is_default(plan) || (declared->role == WorkloadOption::Role::size && !value.empty())) {
            std::string words = option.key;
            std::ranges::replace(words, '_', ' ');
            parts.push_back(option.kind == PlanOption::Kind::flag ? words
                                                                  : fmt::format("{} {}", words, value));
        }
    }
    return parts;
}

std::string with_parameters(const std::string& subject, const std::vector<std::string>& parts) {
    return printable(parts.empty() ? subject : fmt::format("{} ({})", subject, fmt::join(parts, ", ")));
}

} // namespace

std::string format_workload(const Plan& plan) {
    const WorkloadKind* kind = find_kind(plan.workload);
    std::vector<std::string> parts =
        kind != nullptr ? parameters_of(*kind, plan) : std::vector<std::string>();
    if (allows_emulation(plan)) {
        parts.insert(parts.begin(), methods_phrase(plan));
    }
    for (const auto& [operand, file] : {std::pair{"A", plan.a_file}, {"B", plan.b_file}}) {
        if (!file.empty()) {
            parts.push_back(fmt::format("{} from {}", operand, file.substr(file.rfind('/') + 1)));
        }
    }
    return with_parameters(plan.workload, parts);
}

std::string format_problem(const Plan& plan) {
    return fmt::format("{}, {}, {} memory", format_workload(plan), name_of(plan.precision),
                       name_of(plan.memory));
}

std::string format_operation(const Plan& plan) {
    // Other people's tables are of products, whatever they call the routine.
    const WorkloadKind* known = find_kind(plan.workload);
    const WorkloadKind& kind = known != nullptr ? *known : kind_of({});
    return kind.formula != nullptr ? kind.formula(plan)
                                   : with_parameters(kind.summary, parameters_of(kind, plan));
}

bool counts_integers(Precision precision) {
    return precision == Precision::i32 || precision == Precision::i8;
}

std::string format_rate(Precision precision, double gflops) {
    std::string text = format_gflops(gflops);
    return counts_integers(precision) ? text.erase(text.rfind("FLOP"), 2) : text;
}

std::string format_rate(const Plan& plan, Method method, double gflops) {
    return format_rate(plan.precision, gflops) + (is_shortcut(plan, method) ? " equiv." : "");
}

bool is_shortcut(const Plan& plan, Method method) {
    const MethodTraits* known = find_method(plan, method);
    return known != nullptr && known->shortcut;
}

std::string format_error(double error) {
    return error == 0 ? "0" : fmt::format("{:.1e}", error);
}

} // namespace splitpoint
