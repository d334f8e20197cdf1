#pragma once

#include "kernels/api/precision.hpp"

#include <cstddef>

namespace splitpoint::python {

/// Whether so many adjacent elements hold neither an infinity nor NaN. Several threads read a large array.
bool all_finite(const std::byte* data, std::int64_t elements, kernels::Precision precision);

} // namespace splitpoint::python
