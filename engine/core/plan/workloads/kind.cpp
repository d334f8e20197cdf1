#include "engine/core/plan/workloads/kind.hpp"

#include "engine/core/plan/parse.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint {

const std::vector<WorkloadKind>& workload_kinds() {
    static const std::vector<WorkloadKind> known{
        kinds::gemm(),        kinds::gemv(),     kinds::add(),  kinds::small_matvec(), kinds::small_chain(),
        kinds::contraction(), kinds::cholesky(), kinds::lu(),   kinds::qr(),           kinds::solve(),
        kinds::syrk(),        kinds::trsm(),     kinds::eigh(), kinds::svd()};
    return known;
}

const std::vector<const WorkloadOption*>& workload_options() {
    static const auto known = [] {
        std::vector<const WorkloadOption*> options;
        for (const WorkloadKind& kind : workload_kinds()) {
            std::ranges::copy_if(
                kind.options, std::back_inserter(options),
                [&](const WorkloadOption* option) { return std::ranges::count(options, option) == 0; });
        }
        return options;
    }();
    return known;
}

const WorkloadKind* find_kind(std::string_view name) {
    const auto found = std::ranges::find(workload_kinds(), name, &WorkloadKind::name);
    return found == workload_kinds().end() ? nullptr : &*found;
}

const WorkloadKind& kind_of(const Plan& plan) {
    if (const WorkloadKind* kind = find_kind(plan.workload)) {
        return *kind;
    }
    std::string names;
    for (const WorkloadKind& kind : workload_kinds()) {
        names += (names.empty() ? "" : ", ") + kind.name;
    }
    throw InputError(fmt::format("unknown workload {}; choose from {}", in_quotes(plan.workload), names));
}

const MethodTraits* find_method(const Plan& plan, Method method) {
    const WorkloadKind* kind = find_kind(plan.workload);
    if (kind == nullptr) {
        return nullptr;
    }
    const auto found = std::ranges::find(kind->methods, method, &MethodTraits::id);
    return found == kind->methods.end() ? nullptr : &*found;
}

bool takes_option(const WorkloadKind& kind, std::string_view key) {
    if (key == "methods") {
        return !kind.methods.empty();
    }
    if (key == "blocks") {
        return kind.default_block != nullptr;
    }
    if (key == "chunks") {
        return std::ranges::count(kind.strategies, Strategy::dynamic) > 0;
    }
    if (key == "a" || key == "b") {
        return kind.operand_files >= (key == "a" ? 1 : 2);
    }
    if (key == "reuse") {
        return kind.measures_reuse;
    }
    return std::ranges::count(kind.options, key, &WorkloadOption::key) > 0 ||
           std::ranges::count(workload_options(), key, &WorkloadOption::key) == 0;
}

Plan fitted(Plan plan) {
    const WorkloadKind& kind = kind_of(plan);
    if (kind.has_usual_size && plan.sizes.empty() && plan.a_file.empty()) {
        plan.sizes = parse_sizes(kind.example_sizes);
    }
    for (Shape& shape : plan.sizes) {
        const int given = shape.k != 0 ? 3 : (shape.n != 0 ? 2 : 1);
        if (given == kind.dimensions) {
            continue;
        }
        // A single number is parsed as a cube.
        if (given == 2 || (given == 3 && (shape.n != shape.m || shape.k != shape.m))) {
            const std::string typed =
                given == 2 ? fmt::format("{}x{}", shape.m, shape.n) : format_shape(shape);
            throw InputError(
                fmt::format("{} is not a size of {}, which takes {}", typed, kind.name, kind.size_help));
        }
        shape = {shape.m, kind.dimensions > 1 ? shape.m : 0, kind.dimensions > 2 ? shape.m : 0};
    }
    return plan;
}

double flops_of(const Plan& plan, const Shape& shape) {
    const WorkloadKind* kind = find_kind(plan.workload);
    // Other people's tables give a product's three dimensions, whatever they call the routine.
    if (kind == nullptr || shape.k > 0) {
        return gemm_flops(shape, plan.precision);
    }
    try {
        return kind->demand(plan, shape).flops;
    } catch (const InputError&) {
        return 0;
    }
}

} // namespace splitpoint
