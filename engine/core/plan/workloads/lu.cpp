#include "engine/core/plan/workloads/factorization.hpp"

namespace splitpoint::kinds {

WorkloadKind lu() {
    WorkloadKind kind =
        factorization("lu", "P A = L U, with partial pivoting", [](const Plan& plan, const Shape& shape) {
            const double bytes = matrix_bytes(plan, shape.m, shape.m);
            // The factors overwrite the matrix, so a second copy restores it.
            return Demand{call_flops(plan, {kernels::Routine::lu, {.m = shape.m, .n = shape.m}}), bytes,
                          bytes, 2 * bytes};
        });
    kind.pivots = true;
    return kind;
}

} // namespace splitpoint::kinds
