#include "app/services/exec/tuning_plan.hpp"

#include "engine/core/plan/workloads/kind.hpp"

#include <algorithm>

namespace splitpoint::exec {
namespace {

/// The CPU's end is one call of the library, as a program makes it, where our own schedule is not just that.
void choose_points(Plan& plan, Probe probe) {
    const double accelerator = is_cpu(plan.devices.front()) ? 1 : 0;
    plan.shares = {{accelerator}};
    if (probe == Probe::alone) {
        return;
    }
    const WorkloadKind& kind = kind_of(plan);
    const auto library = std::ranges::find_if(kind.strategies, [](Strategy strategy) {
        return strategy == Strategy::lapack || strategy == Strategy::openblas;
    });
    if (library == kind.strategies.end() || kind.indivisible) {
        plan.shares.push_back({1 - accelerator});
    } else {
        plan.strategies.push_back(*library);
    }
}

} // namespace

Plan tuning_plan(const Subject& subject, Probe probe, const std::vector<std::string>& devices,
                 double longest_call_s) {
    Plan plan = plan_of(subject.basis, subject.precision);
    plan.devices = devices;
    if (probe == Probe::search) {
        plan.goal = Goal::find;
        plan.budget_s = 0.5;
        return plan;
    }
    const WorkloadKind& kind = kind_of(plan);
    plan.samples = longest_call_s > longest_resampled_s ? 1 : 0;
    plan.budget_s = 0.1;
    if (subject.basis != Basis::gemm && !kind.methods.empty()) {
        plan.methods = {kind.methods.front().id};
    }
    choose_points(plan, probe);
    return plan;
}

} // namespace splitpoint::exec
