#include "engine/library/preload/gemm_adapter.hpp"

#include "engine/library/preload/dispatch.hpp"
#include "engine/library/preload/nesting.hpp"

namespace splitpoint::offload {
namespace {

consteval std::int8_t in_gemm(std::string_view argument) {
    return position_of(*find_routine("dgemm"), argument);
}

/// One factor as the program describes it.
struct Factor {
    char transposition;
    kernels::HostMatrix matrix;

    bool is_known() const { return transposition == 'N' || transposition == 'T' || transposition == 'C'; }
    bool is_transposed() const { return transposition != 'N'; }
};

struct RowMajor {
    Shape shape;
    Factor a;
    Factor b;
    kernels::HostMatrix c;
};

RowMajor row_major(const Arguments& given) {
    RowMajor call{
        {given.integer(in_gemm("m")), given.integer(in_gemm("n")), given.integer(in_gemm("k"))},
        {given.letter(in_gemm("transa")), {given.pointer(in_gemm("a")), given.integer(in_gemm("lda"))}},
        {given.letter(in_gemm("transb")), {given.pointer(in_gemm("b")), given.integer(in_gemm("ldb"))}},
        {given.pointer(in_gemm("c")), given.integer(in_gemm("ldc"))}};
    if (given.layout() == cblas_column_major) {
        // The same memory holds the transposes, row-major: C' = B' A'.
        std::swap(call.a, call.b);
        std::swap(call.shape.m, call.shape.n);
    }
    return call;
}

/// A factor as the routine's type holds it.
struct Number {
    Number(kernels::Scalar value, Precision precision) {
        if (real_precision(precision) == Precision::f64) {
            parts = {value.real, value.imaginary};
        } else {
            parts[0] = std::bit_cast<double>(
                std::array{static_cast<float>(value.real), static_cast<float>(value.imaginary)});
        }
    }

    std::array<double, 2> parts{};
};

/// The CPU's piece of a product goes to the routine that the program called.
template <bool is_cblas>
void call_original(void* routine, const kernels::Gemm& product, const kernels::HostOperands& host) {
    constexpr auto row = static_cast<std::uint8_t>(find_routine("dgemm") - routines.data());
    const Site site{.original = routine};
    const Inside inside(site, {.routine = row});
    const Number alpha(product.alpha, product.precision);
    const Number beta(product.beta, product.precision);
    const int a = product.conjugate_a ? 2 : product.transpose_a;
    const int b = product.conjugate_b ? 2 : product.transpose_b;
    const auto call = [routine](auto... arguments) {
        reinterpret_cast<void (*)(decltype(arguments)...)>(routine)(arguments...);
    };
    const auto call_cblas = [&](auto alpha_passed, auto beta_passed) {
        constexpr Word as_stored = 111;
        call(cblas_row_major, as_stored + a, as_stored + b, product.m, product.n, product.k, alpha_passed,
             host.a.data, host.a.stride, host.b.data, host.b.stride, beta_passed, host.c.data, host.c.stride);
    };
    if (!is_cblas) {
        call(&"NTC"[b], &"NTC"[a], &product.n, &product.m, &product.k, &alpha, host.b.data, &host.b.stride,
             host.a.data, &host.a.stride, &beta, host.c.data, &host.c.stride, Word{1}, Word{1});
    } else if (is_complex(product.precision)) {
        call_cblas(&alpha, &beta);
    } else {
        call_cblas(alpha.parts[0], beta.parts[0]); // A float is the lower half of its register.
    }
}

} // namespace

__attribute__((flatten)) Work read_gemm(const Arguments& arguments, Shape& shape) {
    const auto [sides, a, b, c] = row_major(arguments);
    shape = sides;
    const auto [m, n, k] = shape;
    const auto spans = [](const kernels::HostMatrix& matrix, std::int64_t row) {
        return matrix.stride >= row && matrix.stride >= 1;
    };
    const Word layout = arguments.layout();
    if ((layout != cblas_row_major && layout != cblas_column_major) || !a.is_known() || !b.is_known() ||
        (m | n | k) < 0 || !spans(c, n) || !spans(a.matrix, a.is_transposed() ? m : k) ||
        !spans(b.matrix, b.is_transposed() ? k : n)) {
        return Work::invalid;
    }
    // With alpha = 0 the factors must not be read: they may hold anything.
    return m == 0 || n == 0 || k == 0 || arguments.scalar(in_gemm("alpha")) == 0 ? Work::none : Work::some;
}

Fate offload_gemm(const Arguments& arguments, void* original, const BoardRule& rule) {
    const auto [shape, a, b, c] = row_major(arguments);
    const auto op_of = [](const Factor& factor) {
        return factor.transposition == 'C' ? Op::conjugate
               : factor.is_transposed()    ? Op::transpose
                                           : Op::none;
    };
    return offload(rule, {.precision = arguments.entry.precision(),
                          .shape = shape,
                          .a = {a.matrix.data, a.matrix.stride, true},
                          .b = {b.matrix.data, b.matrix.stride, true},
                          .c = {c.data, c.stride, true},
                          .alpha = arguments.scalar(in_gemm("alpha")),
                          .beta = arguments.scalar(in_gemm("beta")),
                          .op_a = op_of(a),
                          .op_b = op_of(b),
                          .blas = {original,
                                   arguments.entry.is_cblas ? call_original<true> : call_original<false>}})
        .fate;
}

} // namespace splitpoint::offload
