#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/ops/registry.hpp"
#include "engine/ops/syrk/planner.hpp"
#include "engine/ops/syrk/problem.hpp"

namespace splitpoint::ops {
namespace syrk {

SyrkProblem::SyrkProblem(const Plan& plan, const Shape& shape, execute::Machine& machine)
    : BlockedProblem(plan, shape, machine, group_variants.size()),
      transposed_(kinds::transpose_a.of(plan)), stored_{transposed_ ? shape.n : shape.m,
                                                        transposed_ ? shape.m : shape.n},
      a_(random_matrix(stored_, plan, machine)), c_(machine, plan, shape.m * shape.m),
      probe_(factor::make_probe(plan.seed, shape.m)) {
    c_.poison();
    const factor::MatrixView a{plan.precision, a_.data(), stored_.rows, stored_.columns};
    execute::ThreadPool& pool = machine.helpers();
    expected_ = transposed_ ? adjoint_times(a, times(a, probe_, pool), pool)
                            : times(a, adjoint_times(a, probe_, pool), pool);
}

Check SyrkProblem::verify() {
    const auto c = [&](factor::Elements part) {
        return factor::MatrixView{plan_.precision, c_.data(), shape_.m, shape_.m, part};
    };
    factor::Vector got = times(c(factor::Elements::lower), probe_, machine_.helpers());
    const factor::Vector mirrored =
        adjoint_times(c(factor::Elements::strictly_lower), probe_, machine_.helpers());
    for (std::size_t row = 0; row < got.size(); ++row) {
        got[row] = {got[row].sum + mirrored[row].sum, got[row].squares + mirrored[row].squares};
    }
    return compare_rows(got, expected_, plan_.precision, factor::tolerance_of(plan_, shape_.n), "the result");
}

schedule::Schedule SyrkProblem::draft(const factor::Configuration& configuration,
                                      const std::vector<DeviceBudget>& devices) const {
    return plan_update({.precision = plan_.precision,
                        .update = {.transposed = transposed_, .hermitian = true},
                        .n = configuration.part_of(shape_.m),
                        .k = configuration.part_of(shape_.n),
                        .a_stride = stored_.rows,
                        .c_stride = shape_.m},
                       sweeping_for(configuration, shape_.m), devices);
}

void SyrkProblem::reset(const factor::Configuration& /*configuration*/, Purpose purpose) {
    if (purpose == Purpose::check) {
        c_.poison();
    }
}

} // namespace syrk

Workload syrk_workload() {
    return {nullptr, factor::needed_bytes, factor::make_blocked<syrk::SyrkProblem>};
}

} // namespace splitpoint::ops
