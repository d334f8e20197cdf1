#pragma once

#include "kernels/api/gemm.hpp"

#include <string>

namespace splitpoint::kernels::cpu {

/// One OpenBLAS call: on doubles for f64, on floats for any other precision.
void blas_gemm(const Gemm& call, const HostOperands& operands);

/// Sets the number of threads, and binds them all to the caller's CPUs.
void set_blas_threads(int threads);

std::string blas_version();
std::string blas_kernel();

} // namespace splitpoint::kernels::cpu
