#include "engine/core/plan/workloads/dense.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>

namespace splitpoint::kinds {
namespace {

WorkloadKind spectrum(std::string name, std::string summary, Demand (*demand)(const Plan&, const Shape&)) {
    return {.name = std::move(name),
            .summary = std::move(summary),
            .size_help = "N: the rows and the columns of A",
            .example_sizes = "256,512",
            .pivots = true,
            .indivisible = true,
            .precisions = blas_precisions(),
            .strategies = {Strategy::static_split, Strategy::cusolver, Strategy::lapack},
            .options = {&values_only},
            .operand_files = 1,
            .demand = demand};
}

} // namespace

WorkloadKind eigh() {
    return spectrum("eigh", "A = V Λ Vᵀ, for a symmetric A", [](const Plan& plan, const Shape& shape) {
        const std::int64_t kept = values_only.of(plan) ? 0 : shape.m;
        const double a = matrix_bytes(plan, shape.m, shape.m);
        return Demand{call_flops(plan, {kernels::Routine::eigh, {.n = shape.m, .k = kept}}), a,
                      matrix_bytes(plan, shape.m, kept + 1), 2 * a};
    });
}

WorkloadKind svd() {
    WorkloadKind kind = spectrum("svd", "A = U Σ Vᵀ, thin", [](const Plan& plan, const Shape& shape) {
        const std::int64_t kept = values_only.of(plan) ? 0 : shape.n;
        const double a = matrix_bytes(plan, shape.m, shape.n);
        const double result = matrix_bytes(plan, shape.m + shape.n, kept) + matrix_bytes(plan, shape.n, 1);
        return Demand{call_flops(plan, {kernels::Routine::svd, {.m = shape.m, .n = shape.n, .k = kept}}), a,
                      result, 2 * a + result};
    });
    kind.dimensions = 2;
    kind.size_help = "N or MxN: the rows and columns of A, with M at least N";
    kind.check = [](const Plan& plan) {
        for (const Shape& shape : plan.sizes) {
            if (shape.m < shape.n) {
                throw InputError(
                    fmt::format("svd takes no more columns than rows; for {}, measure its transpose, {}",
                                format_shape(shape), format_shape({shape.n, shape.m})));
            }
        }
    };
    return kind;
}

} // namespace splitpoint::kinds
