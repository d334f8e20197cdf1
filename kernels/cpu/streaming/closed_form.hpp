#pragma once

#include "kernels/api/streaming.hpp"

namespace splitpoint::kernels::cpu::streaming {

/// Does Operation::eigen on this thread, and stops at the first matrix that it refuses.
std::optional<IllConditioned> run_closed_form(const StreamCall& call, const StreamOperands& operands);

} // namespace splitpoint::kernels::cpu::streaming
