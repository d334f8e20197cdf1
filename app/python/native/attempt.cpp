#include "app/python/native/attempt.hpp"

#include "app/python/native/gil.hpp"
#include "engine/library/api/front_end.hpp"

#include <utility>

namespace splitpoint::python {
namespace {

constexpr Precision precision_with(bool is_complex, bool is_double) {
    if (is_complex) {
        return is_double ? Precision::c128 : Precision::c64;
    }
    return is_double ? Precision::f64 : Precision::f32;
}

Reason reason_for(offload::Fate fate) {
    switch (fate) {
    case offload::Fate::device_failed:
        return Reason::device_failed;
    case offload::Fate::forked:
        return Reason::forked;
    case offload::Fate::no_memory:
        return Reason::no_memory;
    case offload::Fate::unsuitable:
    case offload::Fate::uncovered:
        return Reason::unsuitable;
    case offload::Fate::doubtful:
        return Reason::doubtful;
    case offload::Fate::stayed:
    case offload::Fate::offloaded:
    case offload::Fate::idle:
        break;
    }
    return Reason::policy;
}

} // namespace

bool Attempt::require(bool condition, Reason otherwise) {
    if (!condition) {
        reason_ = otherwise;
    }
    return condition;
}

bool Attempt::read(View& view, PyObject* object, Operand operand) {
    if (!require(object != nullptr, Reason::arguments) ||
        !require(reinterpret_cast<PyObject*>(Py_TYPE(object)) == numpy.ndarray, Reason::type)) {
        return false;
    }
    if (!require(view.open(object), Reason::dtype)) {
        PyErr_Clear();
        return false;
    }
    const bool fits =
        view.dimensions() == 2 || (view.dimensions() == 1 && operand == Operand::matrix_or_vector);
    if (!require(fits && view.rows() > 0 && view.columns() > 0, Reason::shape)) {
        return false;
    }
    const std::optional<Precision> precision = view.precision();
    if (!precision) {
        return require(false, Reason::dtype);
    }
    any_complex_ = any_complex_ || is_complex(*precision);
    any_double_ = any_double_ || real_precision(*precision) == Precision::f64;
    return require(view.matrix().has_value(), Reason::strides);
}

bool Attempt::accept(offload::Operation operation, const Shape& shape, Arithmetic arithmetic, bool vectors) {
    call.operation = operation;
    call.shape = shape;
    call.precision = precision_with(any_complex_, any_double_ || arithmetic == Arithmetic::double_precision);
    return require(front_end::takes(call.precision, likeness_of(operation, shape, vectors)),
                   Reason::policy) &&
           enter(a, call.a) && (b.array() == nullptr || enter(b, call.b));
}

bool Attempt::enter(View& view, offload::Matrix& matrix) {
    if (view.precision() != call.precision) {
        const Reference copy = converted(view.array(), call.precision);
        if (!require(copy && view.open(copy.get()), Reason::no_memory)) {
            return false;
        }
    }
    matrix = view.matrix().value_or(offload::Matrix());
    return true;
}

offload::Matrix Attempt::add_matrix(std::int64_t rows, std::int64_t columns, bool row_major) {
    return add(rows, columns, row_major, false);
}

std::byte* Attempt::add_real_vector(std::int64_t length) {
    return add(length, 0, true, true).data;
}

offload::Matrix Attempt::add(std::int64_t rows, std::int64_t columns, bool row_major, bool is_real) {
    if (reason_) {
        return {};
    }
    Result& result = results_[result_count_++];
    result = {
        empty_array(rows, columns, is_real ? real_precision(call.precision) : call.precision, row_major),
        is_real};
    View view;
    if (!require(result.array && view.open(result.array.get()), Reason::no_memory)) {
        return {};
    }
    return {view.data(), row_major ? view.columns() : rows, row_major};
}

bool Attempt::perform() {
    if (reason_) {
        return false;
    }
    const offload::Reply reply = [&] {
        const ReleasedGil released;
        return front_end::offer(call);
    }();
    setup_s_ = reply.setup_s;
    // Otherwise a notebook would just become slow.
    if (static bool said = false; reply.fate == offload::Fate::device_failed && !std::exchange(said, true)) {
        PySys_FormatStderr("splitpoint: %s; NumPy makes the calls\n", front_end::last_refusal());
    }
    return require(reply.fate == offload::Fate::offloaded, reason_for(reply.fate));
}

Reference Attempt::finish(PyObject* tuple_type) {
    const bool rounds = !any_double_ && real_precision(call.precision) == Precision::f64;
    for (Result& result : std::span(results_.data(), rounds ? result_count_ : 0)) {
        result.array = converted(result.array.get(), precision_with(any_complex_ && !result.is_real, false));
        if (!result.array) {
            return {};
        }
    }
    if (result_count_ == 1) {
        return std::move(results_[0].array);
    }
    Reference tuple(PyTuple_Pack(static_cast<Py_ssize_t>(result_count_), results_[0].array.get(),
                                 results_[1].array.get(), results_[2].array.get()));
    return !tuple || tuple_type == Py_None ? std::move(tuple)
                                           : Reference(PyObject_CallObject(tuple_type, tuple.get()));
}

} // namespace splitpoint::python
