#include "engine/core/plan/workloads/factorization.hpp"

namespace splitpoint::kinds {

WorkloadKind solve() {
    WorkloadKind kind = factorization("solve", "A X = B", [](const Plan& plan, const Shape& shape) {
        const Demand factoring =
            find_kind(positive_definite.of(plan) ? "cholesky" : "lu")->demand(plan, shape);
        const double sides = matrix_bytes(plan, shape.m, rhs.of(plan));
        return Demand{factoring.flops +
                          2 * call_flops(plan, {kernels::Routine::solve, {.m = shape.m, .n = rhs.of(plan)}}),
                      factoring.input_bytes + sides, factoring.output_bytes + sides,
                      factoring.host_bytes + 2 * sides};
    });
    kind.pivots = true;
    kind.options = {&rhs, &positive_definite};
    return kind;
}

} // namespace splitpoint::kinds
