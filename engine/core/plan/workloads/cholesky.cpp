#include "engine/core/plan/workloads/factorization.hpp"

namespace splitpoint::kinds {

WorkloadKind cholesky() {
    return factorization("cholesky", "A = L Lᵀ", [](const Plan& plan, const Shape& shape) {
        const double triangle = matrix_bytes(plan, shape.m);
        // The factor overwrites the matrix, so a second copy restores it.
        return Demand{call_flops(plan, {kernels::Routine::cholesky, {.n = shape.m}}), triangle, triangle,
                      2 * matrix_bytes(plan, shape.m, shape.m)};
    });
}

} // namespace splitpoint::kinds
