#include "app/python/native/slots.hpp"

#include <limits>

namespace splitpoint::python {
namespace {

/// How a PyTypeObject begins, since Python 3.8.
struct TypeHead {
    PyVarObject base;
    const char* name;
    Py_ssize_t basic_size;
    Py_ssize_t item_size;
    void* deallocate;
    Py_ssize_t vectorcall_offset;
};

/// How a PyCFunctionObject begins.
struct BuiltinHead {
    PyObject base;
    PyMethodDef* definition;
    PyObject* self;
};

constexpr unsigned long has_vectorcall = 1UL << 11;

} // namespace

Vectorcall* vectorcall_slot(PyObject* callable) {
    PyTypeObject* type = Py_TYPE(callable);
    const auto* head = reinterpret_cast<const TypeHead*>(type);
    if ((PyType_GetFlags(type) & has_vectorcall) == 0 ||
        head->deallocate != PyType_GetSlot(type, Py_tp_dealloc) || head->vectorcall_offset <= 0 ||
        head->vectorcall_offset >= head->basic_size) {
        return nullptr;
    }
    return reinterpret_cast<Vectorcall*>(reinterpret_cast<char*>(callable) + head->vectorcall_offset);
}

Py_ssize_t positional_count(std::size_t count) {
    return static_cast<Py_ssize_t>(count & std::numeric_limits<Py_ssize_t>::max());
}

PyObject* call_by_type(PyObject* callable, PyObject* const* values, std::size_t count, PyObject* names) {
    const Py_ssize_t positional = positional_count(count);
    const Reference tuple(PyTuple_New(positional));
    const Reference keywords(names == nullptr ? nullptr : PyDict_New());
    if (!tuple || (names != nullptr && !keywords)) {
        return nullptr;
    }
    for (Py_ssize_t index = 0; index < positional; ++index) {
        PyTuple_SetItem(tuple.get(), index, Py_NewRef(values[index]));
    }
    for (Py_ssize_t index = 0; names != nullptr && index < PyTuple_Size(names); ++index) {
        if (PyDict_SetItem(keywords.get(), PyTuple_GetItem(names, index), values[positional + index]) != 0) {
            return nullptr;
        }
    }
    const auto call = reinterpret_cast<ternaryfunc>(PyType_GetSlot(Py_TYPE(callable), Py_tp_call));
    return call(callable, tuple.get(), keywords.get());
}

PyMethodDef* fast_method_definition(PyObject* bound_method) {
    if (!PyCFunction_Check(bound_method) ||
        PyCFunction_GetFlags(bound_method) != (METH_FASTCALL | METH_KEYWORDS)) {
        return nullptr;
    }
    const auto* head = reinterpret_cast<const BuiltinHead*>(bound_method);
    // In this order, so that another layout shows before a pointer is followed.
    const bool is_known = head->self == PyCFunction_GetSelf(bound_method) &&
                          head->definition->ml_meth == PyCFunction_GetFunction(bound_method);
    return is_known ? head->definition : nullptr;
}

} // namespace splitpoint::python
