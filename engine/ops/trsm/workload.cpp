#include "engine/core/plan/workloads/dense.hpp"
#include "engine/ops/registry.hpp"
#include "engine/ops/trsm/planner.hpp"
#include "engine/ops/trsm/problem.hpp"

namespace splitpoint::ops {
namespace trsm {

TrsmProblem::TrsmProblem(const Plan& plan, const Shape& shape, execute::Machine& machine)
    : BlockedProblem(plan, shape, machine, group_variants.size()), on_right_(kinds::on_right.of(plan)),
      order_(on_right_ ? shape.n : shape.m),
      a_(factor::random_matrix({order_, order_, factor::Pattern::heavy_diagonal}, plan, machine)),
      b_({.rows = shape.m, .columns = shape.n, .is_b = true}, plan, machine),
      probe_(factor::make_probe(plan.seed, shape.n)),
      expected_(times(b_.original_view(), probe_, machine.helpers())) {}

Check TrsmProblem::verify() {
    const factor::MatrixView l{plan_.precision, a_.data(), order_, order_, factor::Elements::lower};
    const factor::MatrixView x = b_.result_view();
    const factor::Vector got =
        times(on_right_ ? x : l, times(on_right_ ? l : x, probe_, machine_.helpers()), machine_.helpers());
    return compare_rows(got, expected_, plan_.precision, factor::tolerance_of(plan_, order_),
                        "the solution's product with L");
}

schedule::Schedule TrsmProblem::draft(const factor::Configuration& configuration,
                                      const std::vector<DeviceBudget>& devices) const {
    return plan_solve({.precision = plan_.precision,
                       .triangle = {{.on_right = on_right_}},
                       .m = configuration.part_of(shape_.m),
                       .n = configuration.part_of(shape_.n),
                       .a_stride = order_,
                       .b_stride = shape_.m},
                      sweeping_for(configuration, order_), devices);
}

void TrsmProblem::reset(const factor::Configuration& configuration, Purpose /*purpose*/) {
    b_.restore(configuration.part_of(shape_.n));
}

} // namespace trsm

Workload trsm_workload() {
    return {nullptr, factor::needed_bytes, factor::make_blocked<trsm::TrsmProblem>};
}

} // namespace splitpoint::ops
