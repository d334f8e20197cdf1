#pragma once

#include "engine/library/preload/arguments.hpp"

namespace splitpoint::offload {

/// Counts and times the call that `caller` made to `name`, and has the engine or the program's own library
/// make it. The numbers come first so that they can stay in the registers in which they arrived.
Result intercept(double a, double b, double c, double d, double e, double f, double g, double h, Word first,
                 std::va_list& rest, Entry entry, const char* name, const void* caller);

} // namespace splitpoint::offload
