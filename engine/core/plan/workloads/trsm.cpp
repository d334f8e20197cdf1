#include "engine/core/plan/workloads/factorization.hpp"

#include <algorithm>

namespace splitpoint::kinds {

WorkloadKind trsm() {
    const auto demand = [](const Plan& plan, const Shape& shape) {
        const kernels::DenseCall call{.routine = kernels::Routine::solve,
                                      .sizes = {.m = shape.m, .n = shape.n},
                                      .form = {.on_right = on_right.of(plan)}};
        const std::int64_t order = call.form.on_right ? shape.n : shape.m;
        const double b = matrix_bytes(plan, shape.m, shape.n);
        // The solution overwrites B, so a second copy restores it.
        return Demand{call_flops(plan, call), matrix_bytes(plan, order) + b, b,
                      matrix_bytes(plan, order, order) + 2 * b};
    };
    return {.name = "trsm",
            .summary = "L X = B, for a lower triangle L",
            .dimensions = 2,
            .size_help = "N or MxN: the rows and columns of B",
            .example_sizes = "1024",
            .overflow = Overflow::tiles,
            .precisions = blas_precisions(),
            .strategies = {Strategy::static_split, Strategy::plain, Strategy::openblas},
            .options = {&on_right},
            .default_block = [](const Shape& shape) { return usual_block(std::max(shape.m, shape.n)); },
            .demand = demand};
}

} // namespace splitpoint::kinds
