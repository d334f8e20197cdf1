#pragma once

#include "engine/library/call.hpp"
#include "engine/library/preload/arguments.hpp"

namespace splitpoint::offload {

/// The CPU's piece of a product goes to the routine that the program called.
ProgramBlas program_blas(Entry gemm, void* original);

} // namespace splitpoint::offload
