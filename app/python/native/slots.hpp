#pragma once

#include "app/python/native/reference.hpp"

/// Where CPython keeps the C function that a call of an object runs. Changing that leaves the object itself
/// in place, under every name that it has.
///
/// The stable ABI does not name these places, so what is found there is checked against what it does tell.
namespace splitpoint::python {

/// The vectorcall protocol's. The count's highest bit is a flag.
using Vectorcall = PyObject* (*)(PyObject* callable, PyObject* const* values, std::size_t count,
                                 PyObject* names);
using FastMethod = PyObject* (*)(PyObject* self, PyObject* const* values, Py_ssize_t count, PyObject* names);

/// Null if the object has no such pointer. If the pointer itself is null, CPython uses `call_by_type`.
Vectorcall* vectorcall_slot(PyObject* callable);

/// Calls an object with a tuple and a dictionary, past its own pointer.
PyObject* call_by_type(PyObject* callable, PyObject* const* values, std::size_t count, PyObject* names);

Py_ssize_t positional_count(std::size_t count);

/// The definition that a bound method shares with all objects of its type; null unless it is a FastMethod.
PyMethodDef* fast_method_definition(PyObject* bound_method);

} // namespace splitpoint::python
