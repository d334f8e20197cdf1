#pragma once

#include "engine/ops/factor/blocked_problem.hpp"
#include "engine/ops/factor/matrix.hpp"

namespace splitpoint::ops::syrk {

/// The lower triangle of C = op(A) op(A)'.
class SyrkProblem final : public factor::BlockedProblem {
public:
    SyrkProblem(const Plan& plan, const Shape& shape, execute::Machine& machine);

    Check verify() override;
    std::vector<Warning> labels() const override { return pinning_labels({&a_.memory(), &c_.memory()}); }

    const HostArray& result() const { return c_; }

private:
    schedule::Schedule draft(const factor::Configuration& configuration,
                             const std::vector<DeviceBudget>& devices) const override;
    execute::HostStores stores() const override { return {a_.memory().store(), {}, c_.memory().store()}; }
    void reset(const factor::Configuration& configuration, Purpose purpose) override;

    bool transposed_;
    factor::Contents stored_; ///< Of A.
    HostArray a_;
    HostArray c_;
    factor::Vector probe_;
    factor::Vector expected_;
};

} // namespace splitpoint::ops::syrk
