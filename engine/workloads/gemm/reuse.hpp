#pragma once

#include "engine/workloads/gemm/divider.hpp"
#include "engine/workloads/gemm/operands.hpp"
#include "engine/workloads/gemm/verifier.hpp"

namespace splitpoint::workloads::gemm {

/// Times growing numbers of products on the first accelerator that all use one uploaded B. Each product still
/// uploads its A and downloads its C.
Reuse time_reuse(Divider& divider, Operands& operands, const Verifier& verifier);

} // namespace splitpoint::workloads::gemm
