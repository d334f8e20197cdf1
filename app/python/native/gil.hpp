#pragma once

#include <Python.h>

namespace splitpoint::python {

/// Other Python threads run while it lives.
class ReleasedGil {
public:
    ReleasedGil();
    ReleasedGil(const ReleasedGil&) = delete;
    ReleasedGil& operator=(const ReleasedGil&) = delete;
    ~ReleasedGil() noexcept(false); // Python may end a daemon thread in it.

private:
    PyThreadState* state_ = nullptr;
};

/// Makes Python's exit wait until no ReleasedGil lives. Python does not wait for daemon threads, and a driver
/// crashes if it is torn down beneath a call. False, with an exception, if that cannot be arranged.
bool make_exit_wait();

} // namespace splitpoint::python
