#include "engine/core/plan/workloads/dense.hpp"

namespace splitpoint::kinds {

const Option<std::int64_t> rhs{16,
                               {.key = "rhs",
                                .label = "Columns of B",
                                .help = "In solve, the number of right-hand sides",
                                .is_late = true}};
const Option<bool> positive_definite{
    false,
    {.key = "positive_definite",
     .role = WorkloadOption::Role::operation,
     .label = "Positive definite",
     .help = "In solve, A is positive definite, and Cholesky takes the place of LU",
     .is_late = true}};
const Option<bool> on_right{false,
                            {.key = "on_right",
                             .role = WorkloadOption::Role::operation,
                             .label = "From the right",
                             .help = "In trsm, solve X L = B",
                             .is_late = true}};
const Option<bool> values_only{false,
                               {.key = "values_only",
                                .role = WorkloadOption::Role::operation,
                                .label = "Values only",
                                .help = "In eigh and svd, compute no vectors",
                                .is_late = true}};

std::vector<Precision> blas_precisions() {
    return {Precision::f64, Precision::f32, Precision::c64, Precision::c128};
}

double call_flops(const Plan& plan, kernels::DenseCall call) {
    call.sizes.precision = plan.precision;
    return call.flops();
}

double matrix_bytes(const Plan& plan, std::int64_t rows, std::optional<std::int64_t> columns) {
    return 1.0 * element_bytes(plan.precision) * rows * (columns ? *columns : (rows + 1.0) / 2);
}

} // namespace splitpoint::kinds
