#pragma once

#include "engine/ops/factor/blocking.hpp"
#include "engine/ops/factor/matrix.hpp"

namespace splitpoint::ops::factor {

/// The matrix has no such factors. The message gives the index, as LAPACK would.
class Breakdown : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Checks the factors with a probe x: every element of L (U x) must be that of P A x, and Q (R x) must be A
/// x. A solution is checked likewise, A (X x) against B x.
class Residual {
public:
    /// The matrices must outlive it.
    Residual(Factorization factorization, const Plan& plan, const Matrix& matrix,
             const std::optional<Matrix>& right_sides, execute::ThreadPool& pool);

    /// Of factors whose records follow `blocking`. Throws Breakdown.
    Check check(const Blocking& blocking, const std::int32_t* records) const;

    /// Whether the tolerance is as large as a typical result, so that a pass says little.
    bool is_weak() const;

private:
    std::optional<std::string> check_status(std::int64_t info) const;
    Check check_factors(const std::vector<std::int64_t>& pivots) const;
    Check check_solution(const Matrix& sides, const std::vector<std::int64_t>& pivots) const;
    /// L (U x), for Cholesky or LU.
    Vector factors_times(const Vector& by) const;

    Factorization factorization_;
    Precision precision_;
    bool is_random_;
    std::uint64_t seed_;
    double tolerance_;
    const Matrix& matrix_;
    const std::optional<Matrix>& right_sides_;
    execute::ThreadPool& pool_;
    Vector probe_;
    Vector expected_;
};

/// Multiplies by the Q of the reflectors in `factors`, and says which of them is not unitary, if any. It is
/// in the folder qr.
std::optional<std::string> apply_reflectors(const MatrixView& factors, const void* taus, double tolerance,
                                            Vector& vector);

} // namespace splitpoint::ops::factor
