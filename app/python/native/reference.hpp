#pragma once

#include <Python.h>

#include <memory>

namespace splitpoint::python {

struct Release {
    void operator()(PyObject* object) const { Py_DECREF(object); }
};

/// Owns one reference to an object.
using Reference = std::unique_ptr<PyObject, Release>;

/// Other Python threads run while it lives.
class ReleasedGil {
public:
    ReleasedGil() = default;
    ReleasedGil(const ReleasedGil&) = delete;
    ReleasedGil& operator=(const ReleasedGil&) = delete;
    ~ReleasedGil() noexcept(false) { PyEval_RestoreThread(state_); } // It may end a daemon thread.

private:
    PyThreadState* state_ = PyEval_SaveThread();
};

} // namespace splitpoint::python
