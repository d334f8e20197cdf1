#pragma once

#include "kernels/api/streaming.hpp"

namespace splitpoint::kernels::cpu::streaming {

/// Does any call but gemv and eigen on this thread, with the widest SIMD that the CPU has. With
/// `past_caches`, results go straight to memory, which saves reading the lines that they replace.
void run_simd(const StreamCall& call, const StreamOperands& operands, bool past_caches);

/// How many chains run_simd advances at once.
std::int64_t simd_lanes(Precision precision);

} // namespace splitpoint::kernels::cpu::streaming
