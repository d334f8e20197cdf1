#pragma once

#include "engine/library/preload/adapters.hpp"

namespace splitpoint::offload {

/// The shape is that of the row-major product, so a column-major call has M and N swapped.
Work read_gemm(const Arguments& arguments, Shape& shape);

Fate offload_gemm(const Arguments& arguments, void* original, const BoardRule& rule);

} // namespace splitpoint::offload
