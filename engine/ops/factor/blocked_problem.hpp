#pragma once

#include "engine/ops/factor/sweep.hpp"
#include "engine/ops/factor/trial.hpp"

namespace splitpoint::ops::factor {

/// What a schedule is wanted for.
struct Configuration {
    Setting setting;
    int variant = 0;             ///< Which of the ways to overlap transfers.
    Route route = Route::staged; ///< The one to take to pageable memory, for devices that have it.
    double part = 1;             ///< About this fraction of the work, for calibration.

    /// For a matrix of so many columns, and with this longest side. A baseline is the same schedule with one
    /// block: whole copies up, one library call, and whole copies down. Throws Unsuitable.
    std::int64_t block_for(std::int64_t columns, std::int64_t longest) const;

    /// A part of the problem is a leading corner, of enough blocks to have every kind of task.
    std::int64_t part_of(std::int64_t length) const;
};

/// A problem that is one schedule for all devices, with a few variants that are raced.
class BlockedProblem : public Problem {
public:
    double flops() const override;
    std::unique_ptr<Trial> prepare(const Setting& setting) override;
    Model model() override;

    /// Fitted to the devices' memory. Both throw Unsuitable.
    schedule::Schedule schedule_for(const Configuration& configuration);
    std::unique_ptr<FactorTrial> trial_for(const Configuration& configuration);

protected:
    /// More groups hide more of the copies, and fewer have larger products.
    static constexpr std::array group_variants{4, 8, 2, 1};

    BlockedProblem(Plan plan, const Shape& shape, execute::Machine& machine, std::size_t variants)
        : plan_(std::move(plan)), shape_(shape), machine_(machine), variants_(static_cast<int>(variants)) {}

    virtual schedule::Schedule draft(const Configuration& configuration,
                                     const std::vector<DeviceBudget>& devices) const = 0;
    virtual execute::HostStores stores() const = 0;

    /// Readies host memory for an execution.
    virtual void reset(const Configuration& configuration, Purpose purpose) = 0;

    /// With one of the group variants, for a triangle of this order.
    Sweeping sweeping_for(const Configuration& configuration, std::int64_t order) const;

    Plan plan_;
    Shape shape_;
    execute::Machine& machine_;

private:
    /// With the fastest variant and route.
    Configuration tuned(const Setting& setting);
    Configuration race(const Setting& alone, execute::Unit& gpu);

    int variants_;
    std::map<std::pair<Method, int>, Configuration> raced_; ///< By method and block size.
};

/// For Workload::make_problem.
template <class Concrete, auto... leading>
std::unique_ptr<Problem> make_blocked(const Plan& plan, const Shape& shape, execute::Machine& machine) {
    machine.clear();
    return std::make_unique<Concrete>(leading..., plan, shape, machine);
}

} // namespace splitpoint::ops::factor
