#pragma once

#include "engine/core/types/point.hpp"

/// A setting says which method was asked for. These say what became of that.
namespace splitpoint {

/// In fractions of the whole point's operations. Absent if no device was given work to emulate.
std::optional<Emulated> emulated_in(const Point& point);

/// The setting's method, but `native` where emulation was asked for and none took place, and `emulated` for
/// cuBLAS's own emulation.
Method method_that_ran(const Point& point);

/// Whether it asks for our emulation or for a vendor's.
bool asks_for_emulation(const Setting& setting);

/// Whether this span of the point's timeline is an emulated multiplication.
bool is_emulated(const Point& point, const Span& span);

} // namespace splitpoint
