#pragma once

#include <cstdint>

namespace splitpoint::kernels {

/// BLAS's letters N, T and C.
enum class Op : std::uint8_t { none, transpose, conjugate };

} // namespace splitpoint::kernels
