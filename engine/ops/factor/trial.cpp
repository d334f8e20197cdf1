#include "engine/ops/factor/trial.hpp"

#include "engine/runtime/execute/routes.hpp"
#include "engine/runtime/schedule/simulator.hpp"

namespace splitpoint::ops::factor {
namespace {

/// The driver moves less than this sooner than threads can be woken for it.
constexpr double least_staged_bytes = 1 << 20;
/// Beyond this, a trace to divide the cores by would take long, and staging gets about a third of them.
constexpr double most_traced_flops = 4e11;

} // namespace

schedule::Schedule fit_schedule(execute::Machine& machine, std::vector<DeviceBudget> budgets,
                                const Draft& draft) {
    for (;;) {
        schedule::Schedule drafted = draft(budgets);
        bool fits = true;
        for (execute::Unit& unit : machine) {
            if (has_tasks(drafted.graph, unit.index)) {
                unit.require(drafted.precision);
                fits = fits_or_shrink(unit, drafted, budgets[unit.index]) && fits;
            }
        }
        if (fits) {
            return drafted;
        }
    }
}

double flops_in(const schedule::Graph& graph) {
    double flops = 0;
    for (const Task& task : graph.tasks()) {
        flops += task.copies() ? 0 : task.amount();
    }
    return flops;
}

bool has_tasks(const schedule::Graph& graph, int device) {
    return std::ranges::find(graph.tasks(), device, &schedule::Task::device) != graph.tasks().end();
}

FactorTrial::FactorTrial(execute::Machine& machine, std::shared_ptr<execute::Job> job, Route preferred,
                         LaunchOrder order, const Reset& reset)
    : PartsTrial(
          machine, job->schedule().precision, order, reset ? reset : [](Purpose) {}),
      job_(std::move(job)) {
    schedule::CoreDemand demand{.cores = machine.worker_cores(), .most = {machine.threads()}};
    for (execute::Unit& unit : machine) {
        if (!has_tasks(job_->graph(), unit.index)) {
            continue;
        }
        demand.processor_works = demand.processor_works || unit.processor;
        if ((routes_[&unit] = route_of(unit, preferred)) == Route::staged) {
            ++demand.staging;
            demand.most.stagers = unit.station->most_stagers();
        }
    }
    const schedule::CoreDivision usual = demand.with_stagers(std::max(demand.most.stagers / 3, 1));
    bool is_traced = false;
    cast(divide_cores(demand, [&](const schedule::CoreDivision& cores) -> double {
        if (!reset || flops_in(job_->graph()) > most_traced_flops) {
            return std::abs(cores.stagers - usual.stagers);
        }
        if (!std::exchange(is_traced, true)) {
            cast(usual);
            PartsTrial::execute(Purpose::trace);
        }
        return seconds_with(cores, usual);
    }));
}

Route FactorTrial::route_of(execute::Unit& unit, Route preferred) const {
    if (unit.processor) {
        return Route::none;
    }
    double bytes = 0;
    for (const schedule::Task& task : job_->graph().tasks()) {
        bytes += task.device == unit.index && task.copies() ? task.amount() : 0;
    }
    if (preferred == Route::driver || bytes < least_staged_bytes) {
        return unaided_route(unit, job_->host());
    }
    const bool registers =
        preferred == Route::registered && std::ranges::count(routes_for(unit, job_->host()), preferred) > 0;
    return registers ? preferred : usual_route(unit, job_->host());
}

void FactorTrial::cast(const schedule::CoreDivision& cores) {
    for (const auto& [unit, route] : routes_) {
        give(*unit, make_part(*unit, job_, route, cores));
    }
}

double FactorTrial::seconds_with(const schedule::CoreDivision& cores,
                                 const schedule::CoreDivision& traced) const {
    return simulate(job_->graph(), [&](int index) {
        const schedule::Task& task = job_->graph()[index];
        const double speed = task.activity == Activity::cpu ? 1.0 * cores.threads / traced.threads
                             : task.copies() ? schedule::staging_rate(cores.stagers, traced.stagers)
                                             : 1;
        return (job_->records[index].end_s - job_->records[index].start_s) / speed;
    });
}

} // namespace splitpoint::ops::factor
