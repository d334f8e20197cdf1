#pragma once

#include "engine/core/plan/workloads/option.hpp"
#include "kernels/api/gemm.hpp"

namespace splitpoint::kinds {

extern const Option<bool> transpose_a, transpose_b, conjugate_a, conjugate_b;
extern const Option<Scalar> alpha, beta;
/// Of emulation: no element errs by more than this fraction of |A||B|. 0 asks for native accuracy.
extern const Option<Scalar> accuracy;
extern const Option<std::int64_t> lda, ldb, ldc;

kernels::Gemm product_of(const Plan& plan, const Shape& shape);

} // namespace splitpoint::kinds
