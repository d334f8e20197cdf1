#pragma once

#include "engine/execute/crew.hpp"
#include "kernels/api/gemm.hpp"

namespace splitpoint::workloads::gemm {

/// A vector, and for each element the sum of the magnitudes of its terms, which bounds its rounding error.
struct Projection {
    std::vector<double> values;
    std::vector<double> magnitudes;
};

/// op(matrix) times `by`, in compensated f64 sums, which are more exact than any product that they check.
/// op(matrix) has `rows` rows.
Projection project(kernels::HostMatrix matrix, kernels::Precision precision, bool transposed,
                   std::int64_t rows, const Projection& by, execute::Crew& crew);

} // namespace splitpoint::workloads::gemm
