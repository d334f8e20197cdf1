#pragma once

#include "app/python/native/reference.hpp"
#include "engine/library/call.hpp"

#include <optional>

/// NumPy's arrays, through Python's own protocols, so that one build serves every version of NumPy.
namespace splitpoint::python {

using kernels::Precision;

/// Set before anything is hooked, and never released.
struct NumPy {
    PyObject* ndarray = nullptr;
    PyObject* empty = nullptr;
    PyObject* geterr = nullptr;
    /// Named tuples, or None where the version returns plain ones.
    PyObject* qr_result = nullptr;
    PyObject* eigh_result = nullptr;
    PyObject* svd_result = nullptr;
};

inline NumPy numpy;

/// Both are null if Python raised an exception. The first has one dimension if `columns` is 0.
Reference empty_array(std::int64_t rows, std::int64_t columns, Precision precision, bool row_major);
Reference converted(PyObject* array, Precision precision);

/// Keeps an array and its memory alive. A vector is one column.
class View {
public:
    View() = default;
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View() { PyBuffer_Release(&buffer_); }

    /// False, with an exception, for the dtypes that have no buffer.
    bool open(PyObject* array);

    PyObject* array() const { return buffer_.obj; }
    int dimensions() const { return buffer_.ndim; }
    std::int64_t rows() const { return buffer_.shape[0]; }
    std::int64_t columns() const { return buffer_.ndim == 1 ? 1 : buffer_.shape[1]; }
    std::byte* data() const { return static_cast<std::byte*>(buffer_.buf); }

    /// Nothing unless the elements are aligned BLAS numbers in this machine's byte order.
    std::optional<Precision> precision() const;

    /// Nothing unless a leading dimension describes how it lies.
    std::optional<offload::Matrix> matrix() const;

    bool is_transpose_of(const View& other) const;

private:
    /// In bytes; 0 along a side of length 1, where NumPy's stride means nothing.
    std::int64_t step(int axis) const;

    Py_buffer buffer_{};
};

} // namespace splitpoint::python
