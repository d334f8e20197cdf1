#pragma once

#include "engine/library/call.hpp"

/// Results for which the engine has nothing to compute.
namespace splitpoint::library {

enum class Region { whole, upper, lower };

/// By 0 it writes zeros, even over NaN, and by 1 it touches nothing.
void scale(kernels::Precision precision, offload::Matrix matrix, Shape shape, kernels::Scalar factor,
           Region region = Region::whole);

/// For a shape that is no wider than it is high.
void set_identity(kernels::Precision precision, offload::Matrix matrix, Shape shape);

} // namespace splitpoint::library
