/// The module splitpoint._native. _native.pyi describes its functions.

#include "app/python/native/gil.hpp"
#include "app/python/native/hooks.hpp"
#include "engine/library/api/front_end.hpp"

#include <splitpoint.h>

#include <vector>

namespace splitpoint::python {
namespace {

PyObject* hook(PyObject* /*module*/, PyObject* arguments) {
    PyObject* targets = nullptr;
    PyObject* dot_method = nullptr;
    NumPy given;
    if (PyArg_ParseTuple(arguments, "O!OOOO(OOO)", &PyDict_Type, &targets, &dot_method, &given.ndarray,
                         &given.empty, &given.geterr, &given.qr_result, &given.eigh_result,
                         &given.svd_result) == 0) {
        return nullptr;
    }
    if (numpy.ndarray == nullptr) {
        numpy = {Py_NewRef(given.ndarray),   Py_NewRef(given.empty),       Py_NewRef(given.geterr),
                 Py_NewRef(given.qr_result), Py_NewRef(given.eigh_result), Py_NewRef(given.svd_result)};
    }
    return install_hooks(targets, dot_method) ? Py_NewRef(Py_None) : nullptr;
}

PyObject* unhook(PyObject* /*module*/, PyObject* /*nothing*/) {
    remove_hooks();
    return Py_NewRef(Py_None);
}

/// Takes ownership of the value.
bool put(const Reference& dictionary, const char* key, PyObject* value) {
    const Reference owned(value);
    return dictionary && owned && PyDict_SetItemString(dictionary.get(), key, value) == 0;
}

PyObject* counter_tuple(const Counter& counter) {
    const Reference stayed(PyDict_New());
    for (std::size_t reason = 0; reason < reason_names.size(); ++reason) {
        const long long calls = counter.stayed[reason];
        if (calls > 0 && !put(stayed, reason_names[reason], PyLong_FromLongLong(calls))) {
            return nullptr;
        }
    }
    return Py_BuildValue("LOddd", counter.offloaded, stayed.get(), counter.seconds, counter.offloaded_seconds,
                         counter.setup_seconds);
}

PyObject* read_counters(PyObject* /*module*/, PyObject* reset) {
    // A copy, as allocating may run finalizers, and so other threads.
    const std::array<Counter, function_count> now = counters;
    if (reset == Py_True) {
        counters = {};
    }
    Reference all(PyDict_New());
    for (std::size_t function = 0; function < function_count; ++function) {
        if (!put(all, functions[function].name, counter_tuple(now[function]))) {
            return nullptr;
        }
    }
    return all.release();
}

/// Choosing waits for a call that is under way, and may look at the devices. Gives why it failed, or None.
template <class Choose>
PyObject* trouble_of(const Choose& choose) {
    const char* trouble = [&] {
        const ReleasedGil released;
        return choose();
    }();
    return trouble == nullptr ? Py_NewRef(Py_None) : PyUnicode_DecodeFSDefault(trouble);
}

const char* error_of(int status) {
    return status == 0 ? nullptr : splitpoint_last_error();
}

PyObject* use_stored_policy(PyObject* /*module*/, PyObject* path) {
    char* database = nullptr;
    if (path != Py_None && PyBytes_AsStringAndSize(path, &database, nullptr) != 0) {
        return nullptr;
    }
    return trouble_of([&] { return front_end::use_stored_policy(database); });
}

PyObject* use_policy(PyObject* /*module*/, PyObject* path) {
    char* file = nullptr;
    if (PyBytes_AsStringAndSize(path, &file, nullptr) != 0) {
        return nullptr;
    }
    return trouble_of([&] { return error_of(splitpoint_use_policy(file)); });
}

PyObject* use_split(PyObject* /*module*/, PyObject* pairs) {
    const Py_ssize_t count = PyTuple_Size(pairs);
    if (count < 0) {
        return nullptr;
    }
    std::vector<const char*> devices(count);
    std::vector<double> shares(count);
    for (Py_ssize_t index = 0; index < count; ++index) {
        if (PyArg_ParseTuple(PyTuple_GetItem(pairs, index), "sd", &devices[index], &shares[index]) == 0) {
            return nullptr;
        }
    }
    return trouble_of([&] {
        return error_of(splitpoint_use_split(static_cast<int>(count), devices.data(), shares.data()));
    });
}

std::array<PyMethodDef, 7> module_methods{{{"hook", hook, METH_VARARGS},
                                           {"unhook", unhook, METH_NOARGS},
                                           {"counters", read_counters, METH_O},
                                           {"use_stored_policy", use_stored_policy, METH_O},
                                           {"use_policy", use_policy, METH_O},
                                           {"use_split", use_split, METH_O},
                                           {}}};

PyModuleDef module_definition{PyModuleDef_HEAD_INIT, "splitpoint._native", nullptr, -1,
                              module_methods.data()};

} // namespace
} // namespace splitpoint::python

PyMODINIT_FUNC PyInit__native() {
    using namespace splitpoint::python;
    return make_exit_wait() ? PyModule_Create(&module_definition) : nullptr;
}
