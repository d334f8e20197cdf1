#pragma once

#include "kernels/api/dense.hpp"

namespace splitpoint::kernels::cpu::dense {

/// On the calling thread.
void permute(Precision precision, const std::vector<Axis>& axes, const std::byte* from, std::byte* to);

} // namespace splitpoint::kernels::cpu::dense
