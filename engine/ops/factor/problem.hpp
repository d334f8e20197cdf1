#pragma once

#include "engine/ops/factor/blocked_problem.hpp"
#include "engine/ops/factor/residual.hpp"

namespace splitpoint::ops::factor {

/// A factorization, and the solve with it if there are right-hand sides.
class FactorProblem final : public BlockedProblem {
public:
    FactorProblem(Factorization factorization, const Plan& plan, const Shape& shape,
                  execute::Machine& machine, std::int64_t right_sides = 0);

    Check verify() override { return residual_.check(latest_, records()); }
    std::vector<Warning> labels() const override;

    const Matrix& matrix() const { return matrix_; }
    const std::optional<Matrix>& right_sides() const { return right_sides_; }
    std::int32_t* records() const { return reinterpret_cast<std::int32_t*>(records_.data()); }

private:
    schedule::Schedule draft(const Configuration& configuration,
                             const std::vector<DeviceBudget>& devices) const override;
    execute::HostStores stores() const override;
    void reset(const Configuration& configuration, Purpose purpose) override;

    Blocking blocking_for(const Configuration& configuration) const;

    Factorization factorization_;
    Matrix matrix_;
    std::optional<Matrix> right_sides_;
    execute::HostMemory records_;
    Residual residual_;
    Blocking latest_;
};

template <Factorization factorization>
Workload workload_of() {
    return {resolve, needed_bytes, make_blocked<FactorProblem, factorization>};
}

} // namespace splitpoint::ops::factor
