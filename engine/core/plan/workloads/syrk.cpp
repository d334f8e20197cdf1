#include "engine/core/plan/workloads/factorization.hpp"
#include "engine/core/plan/workloads/gemm.hpp"

namespace splitpoint::kinds {

WorkloadKind syrk() {
    const auto demand = [](const Plan& plan, const Shape& shape) {
        const double a = matrix_bytes(plan, shape.m, shape.n);
        return Demand{call_flops(plan, {kernels::Routine::symmetric, {.n = shape.m, .k = shape.n}}), a,
                      matrix_bytes(plan, shape.m), a + matrix_bytes(plan, shape.m, shape.m)};
    };
    return {.name = "syrk",
            .summary = "C = A Aᵀ, one triangle",
            .dimensions = 2,
            .size_help = "N or NxK: C is N x N, and K is the inner dimension",
            .example_sizes = "1024",
            .overflow = Overflow::tiles,
            .precisions = blas_precisions(),
            .strategies = {Strategy::static_split, Strategy::plain, Strategy::openblas},
            .options = {&transpose_a},
            .default_block = [](const Shape& shape) { return usual_block(shape.m); },
            .demand = demand};
}

} // namespace splitpoint::kinds
