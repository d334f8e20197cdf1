#include "app/python/native/numpy.hpp"

#include <string_view>

namespace splitpoint::python {
namespace {

struct ElementType {
    Precision precision;
    std::string_view format; ///< Of a buffer. NumPy puts a sign before it for swapped or misaligned elements.
    const char* dtype;
};

constexpr std::array<ElementType, 4> element_types{{{Precision::f64, "d", "float64"},
                                                    {Precision::f32, "f", "float32"},
                                                    {Precision::c128, "Zd", "complex128"},
                                                    {Precision::c64, "Zf", "complex64"}}};

const char* dtype_of(Precision precision) {
    return std::ranges::find(element_types, precision, &ElementType::precision)->dtype;
}

} // namespace

Reference empty_array(std::int64_t rows, std::int64_t columns, Precision precision, bool row_major) {
    const Py_ssize_t m = rows;
    const Py_ssize_t n = columns;
    const char* dtype = dtype_of(precision);
    return Reference(n == 0
                         ? PyObject_CallFunction(numpy.empty, "ns", m, dtype)
                         : PyObject_CallFunction(numpy.empty, "(nn)ss", m, n, dtype, row_major ? "C" : "F"));
}

Reference converted(PyObject* array, Precision precision) {
    return Reference(PyObject_CallMethod(array, "astype", "s", dtype_of(precision)));
}

bool View::open(PyObject* array) {
    PyBuffer_Release(&buffer_);
    return PyObject_GetBuffer(array, &buffer_, PyBUF_RECORDS_RO) == 0;
}

std::optional<Precision> View::precision() const {
    const auto* type =
        std::ranges::find(element_types, std::string_view(buffer_.format), &ElementType::format);
    return type == element_types.end() ? std::nullopt : std::optional(type->precision);
}

std::int64_t View::step(int axis) const {
    return axis < buffer_.ndim && buffer_.shape[axis] > 1 ? buffer_.strides[axis] : 0;
}

std::optional<offload::Matrix> View::matrix() const {
    const std::int64_t bytes = buffer_.itemsize;
    for (const bool row_major : {true, false}) {
        const std::int64_t lines = row_major ? rows() : columns();
        const std::int64_t length = row_major ? columns() : rows();
        const std::int64_t along = length == 1 ? bytes : step(row_major ? 1 : 0);
        const std::int64_t across = lines == 1 ? length * bytes : step(row_major ? 0 : 1);
        if (along == bytes && across >= length * bytes && across % bytes == 0) {
            return offload::Matrix{data(), across / bytes, row_major};
        }
    }
    return std::nullopt;
}

bool View::is_transpose_of(const View& other) const {
    return data() == other.data() && rows() == other.columns() && columns() == other.rows() &&
           step(0) == other.step(1) && step(1) == other.step(0) && precision() == other.precision();
}

} // namespace splitpoint::python
