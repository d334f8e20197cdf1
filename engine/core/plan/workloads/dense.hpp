#pragma once

#include "engine/core/plan/workloads/kind.hpp"
#include "kernels/api/dense.hpp"

#include <optional>

/// What the workloads that are routines of BLAS and LAPACK have in common.
namespace splitpoint::kinds {

extern const Option<std::int64_t> rhs;
extern const Option<bool> positive_definite;
extern const Option<bool> on_right;
extern const Option<bool> values_only;

/// The four types of BLAS.
std::vector<Precision> blas_precisions();

/// Of one call in the plan's precision.
double call_flops(const Plan& plan, kernels::DenseCall call);

/// Of so many columns or, if none are given, of a triangle.
double matrix_bytes(const Plan& plan, std::int64_t rows, std::optional<std::int64_t> columns = std::nullopt);

} // namespace splitpoint::kinds
