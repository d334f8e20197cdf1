#pragma once

#include "engine/ops/common/budget.hpp"
#include "engine/ops/common/parts_trial.hpp"
#include "engine/runtime/execute/parts.hpp"

namespace splitpoint::ops::factor {

/// One schedule that all devices work through together.
class FactorTrial final : public PartsTrial {
public:
    /// Accelerators that reach pageable memory take the `preferred` route if they have it. Without `reset`
    /// the job can run only once, so no trace is taken to divide the cores by.
    FactorTrial(execute::Machine& machine, std::shared_ptr<execute::Job> job, Route preferred,
                LaunchOrder order, const Reset& reset);

    const execute::Job& job() const { return *job_; }

private:
    Route route_of(execute::Unit& unit, Route preferred) const;
    void cast(const schedule::CoreDivision& cores);

    /// From the times of a trace that was taken with `traced`.
    double seconds_with(const schedule::CoreDivision& cores, const schedule::CoreDivision& traced) const;

    std::shared_ptr<execute::Job> job_;
    std::map<execute::Unit*, Route> routes_; ///< Of the devices that have tasks.
};

using Draft = std::function<schedule::Schedule(const std::vector<DeviceBudget>&)>;

/// Lowers the budgets until the draft fits beside the libraries' working memory. Throws Unsuitable.
schedule::Schedule fit_schedule(execute::Machine& machine, std::vector<DeviceBudget> budgets,
                                const Draft& draft);

double flops_in(const schedule::Graph& graph);
bool has_tasks(const schedule::Graph& graph, int device);

} // namespace splitpoint::ops::factor
