#pragma once

#include "engine/ops/factor/blocked_problem.hpp"
#include "engine/ops/factor/matrix.hpp"

namespace splitpoint::ops::trsm {

/// L X = B or X L = B, where L is the lower triangle of a square of random numbers.
class TrsmProblem final : public factor::BlockedProblem {
public:
    TrsmProblem(const Plan& plan, const Shape& shape, execute::Machine& machine);

    Check verify() override;
    std::vector<Warning> labels() const override {
        return pinning_labels({&a_.memory(), &b_.result().memory()});
    }

    const HostArray& result() const { return b_.result(); }

private:
    schedule::Schedule draft(const factor::Configuration& configuration,
                             const std::vector<DeviceBudget>& devices) const override;
    execute::HostStores stores() const override { return {a_.memory().store(), {}, b_.store()}; }
    void reset(const factor::Configuration& configuration, Purpose purpose) override;

    bool on_right_;
    std::int64_t order_;
    HostArray a_;
    factor::Matrix b_;
    factor::Vector probe_;
    factor::Vector expected_;
};

} // namespace splitpoint::ops::trsm
