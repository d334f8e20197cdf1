#pragma once

#include "app/python/native/attempt.hpp"

namespace splitpoint::python {

/// In the order of a function's parameters; null where none was given.
using Arguments = std::array<PyObject*, 4>;

/// One of NumPy's functions, as the engine does it.
struct Function {
    const char* name;
    /// Null where there is no parameter, and empty for one that cannot be given by name.
    std::array<const char*, std::tuple_size_v<Arguments>> parameters;
    /// Null if the attempt has a reason, or if Python raised an exception.
    Reference (*attempt)(Attempt&, const Arguments&);
};

inline constexpr std::size_t function_count = 9;
inline constexpr std::size_t dot_function = 1;
extern const std::array<Function, function_count> functions;

} // namespace splitpoint::python
