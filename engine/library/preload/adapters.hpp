#pragma once

#include "engine/core/protocol/board.hpp"
#include "engine/library/preload/arguments.hpp"

namespace splitpoint::offload {

/// Has the engine make a call of a routine that is taken, for which read_call has found this shape and some
/// work. Unless it was offloaded, the call still has to be made, on intact input.
Fate adapt(const Arguments& arguments, const Shape& shape, void* original, const BoardRule& rule);

} // namespace splitpoint::offload
