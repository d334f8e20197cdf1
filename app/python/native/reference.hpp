#pragma once

#include <Python.h>

#include <memory>

namespace splitpoint::python {

struct Release {
    void operator()(PyObject* object) const { Py_DECREF(object); }
};

/// Owns one reference to an object.
using Reference = std::unique_ptr<PyObject, Release>;

} // namespace splitpoint::python
