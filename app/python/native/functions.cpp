#include "app/python/native/functions.hpp"

#include "app/python/native/finite.hpp"
#include "app/python/native/gil.hpp"

namespace splitpoint::python {
namespace {

using offload::Fill;
using offload::Operation;

constexpr auto in_double = Attempt::Arithmetic::double_precision;

bool is_text(PyObject* object, const char* text) {
    return object != nullptr && PyUnicode_CheckExact(object) &&
           PyUnicode_CompareWithASCIIString(object, text) == 0;
}

/// Leaves `flag` as it is if none was given. The truth of any other type is for NumPy to find.
bool read_flag(Attempt& attempt, PyObject* object, bool& flag) {
    if (object == nullptr) {
        return true;
    }
    if (!attempt.require(PyBool_Check(object) || PyLong_CheckExact(object), Reason::arguments)) {
        return false;
    }
    flag = PyObject_IsTrue(object) == 1;
    return true;
}

bool read_square(Attempt& attempt, PyObject* object) {
    return attempt.read(attempt.a, object) &&
           attempt.require(attempt.a.rows() == attempt.a.columns(), Reason::shape);
}

/// A device has no floating-point flags, so NumPy itself makes a product of which it may have to warn.
bool perform_product(Attempt& attempt, std::int64_t m, std::int64_t n) {
    const Reference handling(PyObject_CallNoArgs(numpy.geterr));
    const auto ignores = [&](const char* error) {
        return is_text(PyDict_GetItemString(handling.get(), error), "ignore");
    };
    if (!attempt.require(handling && ignores("under"), Reason::errstate)) {
        return false;
    }
    attempt.call.c = attempt.add_matrix(m, n);
    if (!attempt.perform()) {
        return false;
    }
    if (ignores("over") && ignores("invalid")) {
        return true;
    }
    const ReleasedGil released;
    return attempt.require(all_finite(attempt.call.c.data, m * n, attempt.call.precision), Reason::doubtful);
}

Reference product(Attempt& attempt, const Arguments& arguments) {
    View& a = attempt.a;
    View& b = attempt.b;
    if (!attempt.require(arguments[2] == nullptr || arguments[2] == Py_None, Reason::arguments) ||
        !attempt.read(a, arguments[0]) || !attempt.read(b, arguments[1]) ||
        !attempt.require(a.columns() == b.rows(), Reason::shape)) {
        return {};
    }
    const Shape shape{a.rows(), b.columns(), a.columns()};
    // As NumPy does, so that the result is exactly symmetric.
    const bool is_gram = b.is_transpose_of(a);
    attempt.call.fill = is_gram ? Fill::mirrored : Fill::kept;
    if (!attempt.accept(is_gram ? Operation::syrk : Operation::gemm,
                        is_gram ? Shape{shape.m, shape.k} : shape, Attempt::Arithmetic::of_operands)) {
        return {};
    }
    return perform_product(attempt, shape.m, shape.n) ? attempt.finish() : nullptr;
}

Reference solve(Attempt& attempt, const Arguments& arguments) {
    View& b = attempt.b;
    if (!read_square(attempt, arguments[0]) ||
        !attempt.read(b, arguments[1], Attempt::Operand::matrix_or_vector) ||
        !attempt.require(b.rows() == attempt.a.rows(), Reason::shape) ||
        !attempt.accept(Operation::gesv, {b.rows(), b.columns()}, in_double)) {
        return {};
    }
    attempt.call.c = attempt.add_matrix(b.rows(), b.dimensions() == 1 ? 0 : b.columns());
    return attempt.perform() ? attempt.finish() : nullptr;
}

Reference inv(Attempt& attempt, const Arguments& arguments) {
    const View& a = attempt.a;
    if (!read_square(attempt, arguments[0]) ||
        !attempt.accept(Operation::gesv, {a.rows(), a.rows()}, in_double)) {
        return {};
    }
    attempt.call.c = attempt.add_matrix(a.rows(), a.rows());
    return attempt.perform() ? attempt.finish() : nullptr;
}

Reference cholesky(Attempt& attempt, const Arguments& arguments) {
    const View& a = attempt.a;
    if (!read_flag(attempt, arguments[1], attempt.call.upper) || !read_square(attempt, arguments[0]) ||
        !attempt.accept(Operation::potrf, {a.rows()}, in_double)) {
        return {};
    }
    attempt.call.fill = Fill::zeros;
    attempt.call.factors = attempt.add_matrix(a.rows(), a.rows());
    return attempt.perform() ? attempt.finish() : nullptr;
}

Reference qr(Attempt& attempt, const Arguments& arguments) {
    PyObject* mode = arguments[1];
    const bool is_complete = is_text(mode, "complete");
    const bool is_raw = is_text(mode, "raw");
    const bool has_q = mode == nullptr || is_text(mode, "reduced") || is_complete;
    if (!attempt.require(has_q || is_raw || is_text(mode, "r"), Reason::arguments) ||
        !attempt.read(attempt.a, arguments[0])) {
        return {};
    }
    const std::int64_t m = attempt.a.rows();
    const std::int64_t n = attempt.a.columns();
    const std::int64_t k = is_complete ? m : std::min(m, n);
    if (!attempt.accept(Operation::geqrf, {m, n, has_q ? k : 0}, in_double)) {
        return {};
    }
    offload::Call& call = attempt.call;
    if (is_raw) { // The transpose of factors that lie as the operand does.
        call.factors = attempt.add_matrix(n, m, !call.a.row_major).transposed();
        call.values = attempt.add_matrix(k, 0).data;
    } else {
        call.c = has_q ? attempt.add_matrix(m, k) : offload::Matrix();
        call.fill = Fill::zeros;
        call.factors = attempt.add_matrix(k, n);
    }
    return attempt.perform() ? attempt.finish(is_raw ? Py_None : numpy.qr_result) : nullptr;
}

template <bool vectors>
Reference eigh(Attempt& attempt, const Arguments& arguments) {
    PyObject* triangle = arguments[1];
    offload::Call& call = attempt.call;
    call.upper = is_text(triangle, "U") || is_text(triangle, "u");
    const bool is_lower = triangle == nullptr || is_text(triangle, "L") || is_text(triangle, "l");
    const View& a = attempt.a;
    if (!attempt.require(call.upper || is_lower, Reason::arguments) || !read_square(attempt, arguments[0]) ||
        !attempt.accept(Operation::eigh, {a.rows()}, in_double, vectors)) {
        return {};
    }
    call.values = attempt.add_real_vector(a.rows());
    call.c = vectors ? attempt.add_matrix(a.rows(), a.rows()) : offload::Matrix();
    return attempt.perform() ? attempt.finish(numpy.eigh_result) : nullptr;
}

/// For a Hermitian matrix NumPy calls eigh, which is offloaded in its turn.
Reference svd(Attempt& attempt, const Arguments& arguments) {
    bool is_full = true;
    bool vectors = true;
    bool is_hermitian = false;
    if (!read_flag(attempt, arguments[1], is_full) || !read_flag(attempt, arguments[2], vectors) ||
        !read_flag(attempt, arguments[3], is_hermitian) ||
        !attempt.require(!is_hermitian, Reason::arguments) || !attempt.read(attempt.a, arguments[0])) {
        return {};
    }
    const std::int64_t m = attempt.a.rows();
    const std::int64_t n = attempt.a.columns();
    const std::int64_t k = std::min(m, n);
    if (!attempt.accept(Operation::svd, {m, n}, in_double, vectors)) {
        return {};
    }
    offload::Call& call = attempt.call;
    call.full_left = call.full_right = is_full && vectors;
    call.c = vectors ? attempt.add_matrix(m, is_full ? m : k) : offload::Matrix();
    call.values = attempt.add_real_vector(k);
    call.factors = vectors ? attempt.add_matrix(is_full ? n : k, n) : offload::Matrix();
    return attempt.perform() ? attempt.finish(numpy.svd_result) : nullptr;
}

} // namespace

// Where versions of NumPy differ in a signature, its dispatcher has checked the call before it comes here.
const std::array<Function, function_count> functions{{
    {"matmul", {"", "", "out"}, product},
    {"dot", {"a", "b", "out"}, product},
    {"solve", {"a", "b"}, solve},
    {"inv", {"a"}, inv},
    {"cholesky", {"a", "upper"}, cholesky},
    {"qr", {"a", "mode"}, qr},
    {"eigh", {"a", "UPLO"}, eigh<true>},
    {"eigvalsh", {"a", "UPLO"}, eigh<false>},
    {"svd", {"a", "full_matrices", "compute_uv", "hermitian"}, svd},
}};

} // namespace splitpoint::python
