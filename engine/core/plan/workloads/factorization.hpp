#pragma once

#include "engine/core/plan/workloads/dense.hpp"

namespace splitpoint::kinds {

/// The most block columns in a matrix.
inline constexpr std::int64_t most_block_columns = 256;

/// For a matrix of so many columns.
int usual_block(std::int64_t columns);

/// All that cholesky, lu, qr and solve have in common.
WorkloadKind factorization(std::string name, std::string summary,
                           Demand (*demand)(const Plan&, const Shape&));

} // namespace splitpoint::kinds
