#include "engine/core/plan/workloads/dense.hpp"
#include "engine/ops/factor/problem.hpp"
#include "engine/ops/registry.hpp"

namespace splitpoint::ops {

Workload solve_workload() {
    return {factor::resolve, factor::needed_bytes,
            [](const Plan& plan, const Shape& shape, execute::Machine& machine) -> std::unique_ptr<Problem> {
                using factor::Factorization;
                machine.clear();
                return std::make_unique<factor::FactorProblem>(
                    kinds::positive_definite.of(plan) ? Factorization::cholesky : Factorization::lu, plan,
                    shape, machine, kinds::rhs.of(plan));
            }};
}

} // namespace splitpoint::ops
