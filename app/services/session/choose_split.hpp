#pragma once

#include "app/services/session/multiply.hpp"

namespace splitpoint {

/// Fills in the devices and the share of `product.plan`, and says why, for a product of this shape. It
/// takes the precedent of the nearest size, whose every dimension must be within a factor of four. One
/// that is within a factor of 1.5 settles the method too, if it timed both.
void choose_split(const db::Store& store, const Hardware& hardware, const Shape& shape,
                  MultiplyOutcome& product);

} // namespace splitpoint
