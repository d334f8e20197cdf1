#pragma once

#include "kernels/api/streaming.hpp"

namespace splitpoint::kernels::cpu::streaming {

/// Does gemv, matvec or stepping by OpenBLAS, on as many threads as that is set to. A chain's matrix may be
/// transposed first, as gemv has a different kernel for each layout.
void run_blas(const StreamCall& call, const StreamOperands& operands, bool transposes);

/// Whether transposing makes chains like this one faster here.
bool transposing_pays(const StreamCall& call);

} // namespace splitpoint::kernels::cpu::streaming
