#pragma once

#include "kernels/loader/scoped_environment.hpp"

#include <span>
#include <string_view>

// OpenBLAS picks its kernel by CPU model number, and takes a model newer than itself for a Pentium 4.
// Instruction sets do not go out of date, so Splitpoint picks by those.

namespace splitpoint::kernels {

/// The OPENBLAS_CORETYPE for a CPU with these instruction sets. Empty where OpenBLAS's own choice is right.
std::string best_blas_kernel(std::span<const std::string> instruction_sets, bool amd = false);

/// Whether `kernel` leaves the CPU's widest vector instructions unused.
bool is_slow_blas_kernel(std::string_view kernel, std::span<const std::string> instruction_sets);

/// Whether `kernel` has instructions that the CPU lacks.
bool is_illegal_blas_kernel(std::string_view kernel, std::span<const std::string> instruction_sets);

/// The user's own OPENBLAS_CORETYPE, or empty.
std::string requested_blas_kernel();

/// The OPENBLAS_CORETYPE to set; empty if the user has one, or OpenBLAS needs none. Throws DeviceError if the
/// user's kernel would crash on this CPU.
std::string blas_kernel_to_set();

/// Sets what OpenBLAS reads as it loads. It throws likewise.
void configure_openblas(ScopedEnvironment& environment);

} // namespace splitpoint::kernels
