#pragma once

#include "engine/core/protocol/board.hpp"
#include "engine/library/preload/arguments.hpp"

namespace splitpoint::offload {

enum class Work { invalid, none, some };

/// What it takes to offload the routine of one row.
struct Adapter {
    std::string_view routine; ///< Its complex name.
    /// Checks the arguments as BLAS does, and gives the shape as the routine's workload has it.
    Work (*read)(const Arguments& arguments, Shape& shape) = nullptr;
    /// For a call with some work. Unless it was offloaded, the call still has to be made, on intact input.
    Fate (*offload)(const Arguments& arguments, void* original, const BoardRule& rule) = nullptr;
};

/// Null for a routine that is only timed.
const Adapter* adapter_of(std::size_t row);

} // namespace splitpoint::offload
