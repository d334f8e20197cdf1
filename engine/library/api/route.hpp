#pragma once

#include "engine/library/call.hpp"

namespace splitpoint::library {

/// Makes a call of the C API on the chosen devices, or else on the CPU, and notes which. A product must be
/// row-major. Throws Failure, which blames a matrix that is not finite on the argument at `position_of_a`.
void make_call(const offload::Call& call, int position_of_a = 0);

} // namespace splitpoint::library
