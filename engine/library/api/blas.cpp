// The C API's routines of BLAS.

#include "engine/library/api/reader.hpp"
#include "engine/library/api/route.hpp"
#include "engine/library/api/trivial.hpp"

namespace splitpoint::library {
namespace {

using offload::Call;
using offload::Op;
using offload::Operation;

bool is_upper(Reader& read, int uplo) {
    return read.constant("uplo", uplo, SPLITPOINT_UPPER, 2, "upper or lower") == 0;
}

/// A matrix that has these sides after `op`. With alpha = 0 it is not read.
offload::Matrix factor_of(Reader& read, const Call& call, const char* name, const void* data, int stride,
                          Op op, Shape sides) {
    const bool is_used = call.alpha != 0 && call.shape.m > 0 && call.shape.n > 0;
    return op == Op::none ? read.matrix(name, data, stride, sides.m, sides.n, is_used)
                          : read.matrix(name, data, stride, sides.n, sides.m, is_used);
}

void gemm(Reader& read, int transa, int transb, int m, int n, int k, const void* alpha, const void* a,
          int lda, const void* b, int ldb, const void* beta, void* c, int ldc) {
    Call call{Operation::gemm, read.precision};
    call.op_a = read.transposition("transa", transa);
    call.op_b = read.transposition("transb", transb);
    call.shape = {read.size("m", m), read.size("n", n), read.size("k", k)};
    call.alpha = read.scalar("alpha", alpha);
    call.a = factor_of(read, call, "a", a, lda, call.op_a, {m, k});
    call.b = factor_of(read, call, "b", b, ldb, call.op_b, {k, n});
    call.beta = read.scalar("beta", beta);
    call.c = read.matrix("c", c, ldc, m, n);
    if (m == 0 || n == 0 || k == 0 || call.alpha == 0) {
        return scale(call.precision, call.c, {m, n}, call.beta);
    }
    if (!read.row_major) {
        // The same memory holds the transposes, row-major: C' = B' A'.
        std::swap(call.shape.m, call.shape.n);
        std::swap(call.op_a, call.op_b);
        std::swap(call.a, call.b);
        call.a.row_major = call.b.row_major = call.c.row_major = true;
    }
    make_call(call);
}

void syrk(Reader& read, int uplo, int trans, int n, int k, const void* alpha, const void* a, int lda,
          const void* beta, void* c, int ldc) {
    Call call{Operation::syrk, read.precision};
    call.upper = is_upper(read, uplo);
    call.op_a = read.transposition("trans", trans);
    if (call.op_a == Op::conjugate) {
        read.refuse("trans", "must not conjugate, as the result is symmetric");
    }
    call.shape = {read.size("n", n), read.size("k", k)};
    call.alpha = read.scalar("alpha", alpha);
    call.a = factor_of(read, call, "a", a, lda, call.op_a, {n, k});
    call.beta = read.scalar("beta", beta);
    call.c = read.matrix("c", c, ldc, n, n);
    if (n == 0 || k == 0 || call.alpha == 0) {
        return scale(call.precision, call.c, {n, n}, call.beta, call.upper ? Region::upper : Region::lower);
    }
    make_call(call);
}

void trsm(Reader& read, int side, int uplo, int transa, int diag, int m, int n, const void* alpha,
          const void* a, int lda, void* b, int ldb) {
    Call call{Operation::trsm, read.precision};
    call.on_right = read.constant("side", side, SPLITPOINT_LEFT, 2, "left or right") == 1;
    call.upper = is_upper(read, uplo);
    call.op_a = read.transposition("transa", transa);
    call.unit_diagonal = read.constant("diag", diag, SPLITPOINT_NON_UNIT, 2, "non-unit or unit") == 1;
    call.shape = {read.size("m", m), read.size("n", n), call.on_right ? n : m};
    call.alpha = read.scalar("alpha", alpha);
    call.a = factor_of(read, call, "a", a, lda, Op::none, {call.shape.k, call.shape.k});
    call.c = call.b = read.matrix("b", b, ldb, m, n);
    if (m == 0 || n == 0 || call.alpha == 0) {
        return scale(call.precision, call.c, {m, n}, 0);
    }
    make_call(call);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types.
#define SPLITPOINT_BLAS(letter, numbers, T, Scalar)                                                          \
    extern "C" int splitpoint_##letter##gemm(int layout, int transa, int transb, int m, int n, int k,        \
                                             Scalar alpha, const T* a, int lda, const T* b, int ldb,         \
                                             Scalar beta, T* c, int ldc) {                                   \
        return run_routine(__func__, gemm, numbers, layout, transa, transb, m, n, k, address_of(alpha), a,   \
                           lda, b, ldb, address_of(beta), c, ldc);                                           \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##syrk(int layout, int uplo, int trans, int n, int k, Scalar alpha,    \
                                             const T* a, int lda, Scalar beta, T* c, int ldc) {              \
        return run_routine(__func__, syrk, numbers, layout, uplo, trans, n, k, address_of(alpha), a, lda,    \
                           address_of(beta), c, ldc);                                                        \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##trsm(int layout, int side, int uplo, int transa, int diag, int m,    \
                                             int n, Scalar alpha, const T* a, int lda, T* b, int ldb) {      \
        return run_routine(__func__, trsm, numbers, layout, side, uplo, transa, diag, m, n,                  \
                           address_of(alpha), a, lda, b, ldb);                                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

SPLITPOINT_BLAS(s, kernels::Precision::f32, float, float)
SPLITPOINT_BLAS(d, kernels::Precision::f64, double, double)
SPLITPOINT_BLAS(c, kernels::Precision::c64, void, const void*)
SPLITPOINT_BLAS(z, kernels::Precision::c128, void, const void*)

} // namespace splitpoint::library
