#include "engine/results/whatif/problem.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace splitpoint::whatif {

bool defines_problem(const PlanOption& option) {
    constexpr std::array keys{"workload", "sizes", "precision", "memory"};
    return option.declared != nullptr ? option.declared->is_predicted
                                      : std::ranges::count(keys, option.key) > 0;
}

Plan problem_like(const Plan& plan, std::vector<Shape> sizes) {
    // Far beyond any host, and far below where counts of bytes overflow.
    constexpr double most_bytes = 0x1p46;
    if (sizes.size() > most_sizes) {
        throw InputError(
            fmt::format("at most {} sizes are predicted at once, not {}", most_sizes, sizes.size()));
    }
    Plan problem{.sizes = std::move(sizes)};
    for (const PlanOption& option : plan_options()) {
        if (defines_problem(option) && option.key != "sizes" && !option.is_default(plan)) {
            option.set(problem, option.get(plan), {});
        }
    }
    if (accuracy_of(problem) != 0) {
        problem.methods = {Method::emulated}; // Predictions are of both methods, so they need no list.
    }
    validate(problem);
    problem = fitted(problem);
    problem.methods.clear();
    for (const Shape& shape : problem.sizes) {
        if (kind_of(problem).demand(problem, shape).host_bytes > most_bytes) {
            throw InputError(fmt::format("the operands of size {} are over 64 TiB, the limit of a prediction",
                                         format_shape(shape)));
        }
    }
    return problem;
}

Plan plan_for_cards(const Run& run) {
    const bool has_gpu = std::ranges::any_of(run.plan.devices, [&](const std::string& id) {
        const DeviceInfo* device = device_in(run, id);
        return !is_cpu(id) && device != nullptr && !device->shares_cpu_cores;
    });
    Plan plan = run.plan;
    if (!has_gpu && plan.memory == MemoryMode::pageable) {
        plan.memory = MemoryMode::pinned;
    }
    return plan;
}

std::vector<Shape> usual_sizes(const Plan& plan) {
    const WorkloadKind& kind = kind_of(plan);
    return parse_sizes(kind.product != nullptr || kind.overflow == Overflow::passes ? "8192"
                                                                                    : kind.example_sizes);
}

std::string sizes_text(const std::vector<Shape>& sizes) {
    if (sizes.size() > 6) {
        return fmt::format("{} sizes", sizes.size());
    }
    std::vector<std::string> texts(sizes.size());
    std::ranges::transform(sizes, texts.begin(), format_shape);
    return (sizes.size() == 1 ? "size " : "sizes ") + analysis::listed(texts);
}

} // namespace splitpoint::whatif
