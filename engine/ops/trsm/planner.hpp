#pragma once

#include "engine/ops/factor/sweep.hpp"

namespace splitpoint::ops::trsm {

/// trsm, with A in the host's matrix store and B, of m x n, in its second store. No size is 0.
struct Call {
    kernels::Precision precision = kernels::Precision::f64;
    factor::Triangle triangle;
    std::int64_t m = 0;
    std::int64_t n = 0;
    std::int64_t a_stride = 0;
    std::int64_t b_stride = 0;
    /// Of the same A and on the same side, to solve with afterwards: the other factor of a factorization.
    std::optional<factor::Triangle> second;
};

/// Each device gets a range of the right-hand sides, and reads all of the triangle. Throws Unsuitable.
schedule::Schedule plan_solve(const Call& call, const factor::Sweeping& sweeping,
                              const std::vector<DeviceBudget>& devices);

} // namespace splitpoint::ops::trsm
