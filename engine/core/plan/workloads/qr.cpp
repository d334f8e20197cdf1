#include "engine/core/plan/workloads/factorization.hpp"

namespace splitpoint::kinds {

WorkloadKind qr() {
    WorkloadKind kind =
        factorization("qr", "A = Q R, with Q as reflectors", [](const Plan& plan, const Shape& shape) {
            const double bytes = matrix_bytes(plan, shape.m, shape.n);
            return Demand{call_flops(plan, {kernels::Routine::qr, {.m = shape.m, .n = shape.n}}), bytes,
                          bytes, 2 * bytes};
        });
    kind.dimensions = 2;
    kind.size_help = "N or MxN: the rows and columns of A";
    kind.pivots = true;
    kind.default_block = [](const Shape& shape) { return usual_block(shape.n); };
    return kind;
}

} // namespace splitpoint::kinds
