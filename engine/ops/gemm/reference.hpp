#pragma once

#include "engine/runtime/execute/thread_pool.hpp"
#include "kernels/api/gemm.hpp"

#include <complex>

namespace splitpoint::ops::gemm {

/// Both are infinite if a sampled element is not finite.
struct SampledErrors {
    double relative = 0; ///< In the 2-norm.
    double element = 0;  ///< The largest, as a fraction of that element of |alpha| |A| |B| + |beta| |C₀|.
};

/// The elements of an f64 or c128 product in which some seeded rows and columns cross. Their terms have at
/// least 11 more bits than an f64, and their sums are compensated, so that the error does not grow with K.
class Reference {
public:
    using Wide = std::complex<long double>;

    static constexpr std::int64_t most_lines = 64;

    /// C must still hold C₀ if beta is not zero.
    Reference(const kernels::Gemm& product, const kernels::HostOperands& host, std::uint64_t seed,
              execute::ThreadPool& pool);

    /// `precision` is that of the result, which may be lower than the product's.
    SampledErrors errors_of(const kernels::HostMatrix& result, kernels::Precision precision) const;

private:
    struct Element {
        Wide value;
        long double magnitude = 0;
    };

    void multiply(const kernels::Gemm& product, const kernels::HostOperands& host, schedule::Range rows);

    std::vector<std::int64_t> rows_;
    std::vector<std::int64_t> columns_;
    std::vector<Element> elements_; ///< Row by row.
};

} // namespace splitpoint::ops::gemm
