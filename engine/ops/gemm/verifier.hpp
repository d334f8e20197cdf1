#pragma once

#include "engine/ops/gemm/projection.hpp"
#include "engine/ops/workload.hpp"

namespace splitpoint::ops::gemm {

enum class Data {
    random, ///< Rounding errors cancel, so the tolerance can be tight.
    any,    ///< Only the worst-case bound holds.
};

/// Checks all of C in O(n²): for a random x, every element of C x must be that of alpha A (B x) + beta C₀ x.
/// No element of x is near zero, so no element of C escapes.
class Verifier {
public:
    /// C must still hold C₀ if beta is not zero.
    Verifier(const kernels::Gemm& product, const kernels::HostOperands& host, Data data, std::uint64_t seed,
             execute::ThreadPool& pool);

    /// `accuracy` is what emulation was allowed beyond rounding, as a fraction of |A||B|.
    Check check(double accuracy = 0) const;

    /// Whether rounding could explain even a result of zeros, so that a pass says little.
    bool is_weak() const;

    /// The most that a verifier of this shape holds at once.
    static double working_bytes(const Shape& shape, Precision precision) {
        // Complex vectors are twice as long, and are copied while their parts are combined.
        return (is_complex(precision) ? 8 : 1) * (40.0 * shape.m + 16.0 * shape.k + 16.0 * shape.n);
    }

private:
    Projection project_result() const;

    kernels::Gemm product_;
    Data data_;
    kernels::HostMatrix result_;
    execute::ThreadPool& pool_;
    Projection probe_;
    std::vector<double> expected_;
    std::vector<double> tolerance_;
    std::vector<double> magnitudes_; ///< For each row, the 2-norm of its part of |alpha| |A| |B|, or more.
};

} // namespace splitpoint::ops::gemm
