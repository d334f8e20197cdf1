#pragma once

#include "app/python/native/functions.hpp"

/// Leads NumPy's calls to the functions, and counts them. The GIL guards all of it.
namespace splitpoint::python {

/// Of the calls that have ended.
struct Counter {
    long long offloaded = 0;
    std::array<long long, reason_names.size()> stayed{};
    double seconds = 0;
    double offloaded_seconds = 0;
    double setup_seconds = 0;
};

inline std::array<Counter, function_count> counters;

/// `targets` is a dictionary of the objects that implement the functions, by name, and `dot_method` is any
/// array's `dot`. If one cannot be hooked it raises NotImplementedError, and hooks none.
bool install_hooks(PyObject* targets, PyObject* dot_method);

/// Calls that are under way end as usual.
void remove_hooks();

} // namespace splitpoint::python
