#pragma once

#include "engine/ops/gemm/operands.hpp"
#include "engine/ops/gemm/verifier.hpp"
#include "engine/ops/split/divider.hpp"

namespace splitpoint::ops::gemm {

/// The position of the device that is predicted to emulate the whole product soonest. Throws Unsuitable if
/// none can.
int quickest_emulator(Divider& emulating);

/// Checks native arithmetic, emulation at several accuracies and lower precisions on that device alone, and
/// samples them in turn. One that is wrong gets no time.
Tradeoff time_tradeoff(const Plan& plan, execute::Unit& unit, Operands& operands, const Verifier& verifier,
                       const Reporter& reporter);

} // namespace splitpoint::ops::gemm
