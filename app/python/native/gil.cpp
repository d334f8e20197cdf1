#include "app/python/native/gil.hpp"

#include <pthread.h>

#include <atomic>

namespace splitpoint::python {
namespace {

/// It grows only under the GIL, which no other thread gets once Python is ending.
constinit std::atomic<int> threads_without_gil = 0;

void wait_for_threads() {
    while (const int count = threads_without_gil) {
        threads_without_gil.wait(count);
    }
}

} // namespace

ReleasedGil::ReleasedGil() {
    ++threads_without_gil;
    state_ = PyEval_SaveThread();
}

ReleasedGil::~ReleasedGil() noexcept(false) {
    --threads_without_gil;
    threads_without_gil.notify_all();
    PyEval_RestoreThread(state_);
}

bool make_exit_wait() {
    // A forked child has none of those threads.
    if (pthread_atfork(nullptr, nullptr, [] { threads_without_gil = 0; }) != 0 ||
        Py_AtExit(wait_for_threads) != 0) {
        PyErr_SetString(PyExc_ImportError, "Splitpoint cannot register its functions for fork and exit");
        return false;
    }
    return true;
}

} // namespace splitpoint::python
