#pragma once

#include "engine/ops/factor/blocked_problem.hpp"
#include "engine/ops/factor/matrix.hpp"

namespace splitpoint::ops::spectrum {

/// A = V Λ V' for a Hermitian A, or the thin A = U Σ V'.
class SpectrumProblem final : public factor::BlockedProblem {
public:
    /// The routine is `eigh` or `svd`.
    SpectrumProblem(kernels::Routine routine, const Plan& plan, const Shape& shape,
                    execute::Machine& machine);

    Check verify() override;
    std::vector<Warning> labels() const override {
        return pinning_labels({&matrix_.result().memory(), &record_.memory(), &left_.memory()});
    }
    Model model() override { throw Unsuitable("this workload has no shares to predict"); }

    const HostArray& record() const { return record_; }
    /// The eigenvectors, or the left singular ones.
    const HostArray& vectors() const { return has_left() ? left_ : matrix_.result(); }

private:
    schedule::Schedule draft(const factor::Configuration& configuration,
                             const std::vector<DeviceBudget>& devices) const override;
    execute::HostStores stores() const override {
        return {matrix_.store(), record_.memory().store(), left_.memory().store()};
    }
    void reset(const factor::Configuration& configuration, Purpose purpose) override;

    bool is_svd() const { return call_.routine == kernels::Routine::svd; }
    bool has_left() const { return is_svd() && call_.sizes.k > 0; }
    Check check_values(const std::vector<long double>& values) const;
    Check check_vectors(const std::vector<long double>& values) const;

    kernels::DenseCall call_;
    double tolerance_;
    factor::Matrix matrix_;
    HostArray record_;
    HostArray left_;
};

} // namespace splitpoint::ops::spectrum
