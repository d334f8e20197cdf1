// The C API's routines of LAPACK.

#include "engine/library/api/reader.hpp"
#include "engine/library/api/route.hpp"
#include "engine/library/api/trivial.hpp"

#include <fmt/core.h>

namespace splitpoint::library {
namespace {

using offload::Call;
using offload::Op;
using offload::Operation;

void make_unless_empty(const Call& call) {
    if (call.shape.m > 0 && call.shape.n > 0) {
        make_call(call);
    }
}

/// Without right-hand sides, LAPACK's drivers still factor.
void solve_or_factor(Call call, Operation factoring, Shape shape) {
    if (call.shape.n == 0) {
        call.operation = factoring;
        call.shape = shape;
        call.b = call.c = {};
    }
    if (shape.m > 0) {
        make_call(call);
    }
}

void getrf(Reader& read, int m, int n, void* a, int lda, int* ipiv) {
    Call call{Operation::getrf, read.precision, {read.size("m", m), read.size("n", n)}};
    call.factors = call.a = read.matrix("a", a, lda, m, n);
    call.pivots = {read.array("ipiv", ipiv, m > 0 && n > 0)};
    make_unless_empty(call);
}

void getrs(Reader& read, char trans, int n, int nrhs, const void* a, int lda, const int* ipiv, void* b,
           int ldb) {
    Call call{Operation::getrs, read.precision};
    const char op = read.letter("trans", trans, "NTC");
    call.op_a = op == 'N'                                 ? Op::none
                : op == 'C' && is_complex(call.precision) ? Op::conjugate
                                                          : Op::transpose;
    call.shape = {read.size("n", n), read.size("nrhs", nrhs)};
    call.a = read.matrix("a", a, lda, n, n, nrhs > 0);
    call.pivots = {read.array("ipiv", ipiv, n > 0 && nrhs > 0)};
    for (int row = 0; nrhs > 0 && row < n; ++row) {
        if (ipiv[row] < 1 || ipiv[row] > n) {
            read.refuse("ipiv", fmt::format("holds {}, and rows count from 1 to {}", ipiv[row], n));
        }
    }
    call.c = call.b = read.matrix("b", b, ldb, n, nrhs);
    make_unless_empty(call);
}

void gesv(Reader& read, int n, int nrhs, void* a, int lda, int* ipiv, void* b, int ldb) {
    Call call{Operation::gesv, read.precision, {read.size("n", n), read.size("nrhs", nrhs)}};
    call.factors = call.a = read.matrix("a", a, lda, n, n);
    call.pivots = {read.array("ipiv", ipiv, n > 0)};
    call.c = call.b = read.matrix("b", b, ldb, n, nrhs);
    solve_or_factor(call, Operation::getrf, {n, n});
}

Call on_triangle(Reader& read, Operation operation, char uplo, int n) {
    Call call{operation, read.precision};
    call.upper = read.letter("uplo", uplo, "UL") == 'U';
    call.shape = {read.size("n", n)};
    return call;
}

void potrf(Reader& read, char uplo, int n, void* a, int lda) {
    Call call = on_triangle(read, Operation::potrf, uplo, n);
    call.factors = call.a = read.matrix("a", a, lda, n, n);
    if (n > 0) {
        make_call(call);
    }
}

void potrs(Reader& read, char uplo, int n, int nrhs, const void* a, int lda, void* b, int ldb) {
    Call call = on_triangle(read, Operation::potrs, uplo, n);
    call.shape.n = read.size("nrhs", nrhs);
    call.a = read.matrix("a", a, lda, n, n, nrhs > 0);
    call.c = call.b = read.matrix("b", b, ldb, n, nrhs);
    make_unless_empty(call);
}

void posv(Reader& read, char uplo, int n, int nrhs, void* a, int lda, void* b, int ldb) {
    Call call = on_triangle(read, Operation::posv, uplo, n);
    call.shape.n = read.size("nrhs", nrhs);
    call.factors = call.a = read.matrix("a", a, lda, n, n);
    call.c = call.b = read.matrix("b", b, ldb, n, nrhs);
    solve_or_factor(call, Operation::potrf, {n});
}

void geqrf(Reader& read, int m, int n, void* a, int lda, void* tau) {
    Call call{Operation::geqrf, read.precision, {read.size("m", m), read.size("n", n)}};
    call.factors = call.a = read.matrix("a", a, lda, m, n);
    call.values = read.array("tau", tau, m > 0 && n > 0);
    make_unless_empty(call);
}

void orgqr(Reader& read, int m, int n, int k, void* a, int lda, const void* tau) {
    Call call{
        Operation::orgqr, read.precision, {read.size("m", m), read.size("n", n, m), read.size("k", k, n)}};
    call.c = call.a = read.matrix("a", a, lda, m, n);
    call.values = read.array("tau", tau, k > 0);
    if (k == 0) {
        return set_identity(call.precision, call.c, {m, n});
    }
    make_call(call);
}

void syevd(Reader& read, char jobz, char uplo, int n, void* a, int lda, void* w) {
    const bool vectors = read.letter("jobz", jobz, "NV") == 'V';
    Call call = on_triangle(read, Operation::eigh, uplo, n);
    const int position_of_a = read.position() + 1;
    call.a = read.matrix("a", a, lda, n, n);
    call.c = vectors ? call.a : offload::Matrix{};
    call.values = read.array("w", w, n > 0);
    if (n > 0) {
        make_call(call, position_of_a);
    }
}

void gesdd(Reader& read, char jobz, int m, int n, void* a, int lda, void* s, void* u, int ldu, void* vt,
           int ldvt) {
    const char job = read.letter("jobz", jobz, "ASON");
    Call call{Operation::svd, read.precision, {read.size("m", m), read.size("n", n)}};
    const int least = std::min(m, n);
    const int position_of_a = read.position() + 1;
    call.a = read.matrix("a", a, lda, m, n);
    call.values = read.array("s", s, least > 0);
    call.full_left = call.full_right = job == 'A';
    // With 'O', the vectors that have the shape of `a` take its place.
    const auto vectors = [&](const char* name, void* data, int stride, Shape sides, bool fit_in_a) {
        const bool is_apart = job != 'N' && !(job == 'O' && fit_in_a);
        const offload::Matrix apart =
            read.matrix(name, data, stride, is_apart ? sides.m : 0, is_apart ? sides.n : 0, least > 0);
        return is_apart ? apart : job == 'O' ? call.a : offload::Matrix{};
    };
    call.c = vectors("u", u, ldu, {m, job == 'A' ? m : least}, m >= n);
    call.factors = vectors("vt", vt, ldvt, {job == 'A' ? n : least, n}, m < n);
    if (least > 0) {
        make_call(call, position_of_a);
    }
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types.
#define SPLITPOINT_LAPACK(letter, numbers, T, Real, form_q, decompose)                                       \
    extern "C" int splitpoint_##letter##getrf(int layout, int m, int n, T* a, int lda, int* ipiv) {          \
        return run_routine(__func__, getrf, numbers, layout, m, n, a, lda, ipiv);                            \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##getrs(int layout, char trans, int n, int nrhs, const T* a, int lda,  \
                                              const int* ipiv, T* b, int ldb) {                              \
        return run_routine(__func__, getrs, numbers, layout, trans, n, nrhs, a, lda, ipiv, b, ldb);          \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##gesv(int layout, int n, int nrhs, T* a, int lda, int* ipiv, T* b,    \
                                             int ldb) {                                                      \
        return run_routine(__func__, gesv, numbers, layout, n, nrhs, a, lda, ipiv, b, ldb);                  \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##potrf(int layout, char uplo, int n, T* a, int lda) {                 \
        return run_routine(__func__, potrf, numbers, layout, uplo, n, a, lda);                               \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##potrs(int layout, char uplo, int n, int nrhs, const T* a, int lda,   \
                                              T* b, int ldb) {                                               \
        return run_routine(__func__, potrs, numbers, layout, uplo, n, nrhs, a, lda, b, ldb);                 \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##posv(int layout, char uplo, int n, int nrhs, T* a, int lda, T* b,    \
                                             int ldb) {                                                      \
        return run_routine(__func__, posv, numbers, layout, uplo, n, nrhs, a, lda, b, ldb);                  \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##geqrf(int layout, int m, int n, T* a, int lda, T* tau) {             \
        return run_routine(__func__, geqrf, numbers, layout, m, n, a, lda, tau);                             \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##form_q(int layout, int m, int n, int k, T* a, int lda,               \
                                               const T* tau) {                                               \
        return run_routine(__func__, orgqr, numbers, layout, m, n, k, a, lda, tau);                          \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##decompose(int layout, char jobz, char uplo, int n, T* a, int lda,    \
                                                  Real* w) {                                                 \
        return run_routine(__func__, syevd, numbers, layout, jobz, uplo, n, a, lda, w);                      \
    }                                                                                                        \
    extern "C" int splitpoint_##letter##gesdd(int layout, char jobz, int m, int n, T* a, int lda, Real* s,   \
                                              T* u, int ldu, T* vt, int ldvt) {                              \
        return run_routine(__func__, gesdd, numbers, layout, jobz, m, n, a, lda, s, u, ldu, vt, ldvt);       \
    }
// NOLINTEND(bugprone-macro-parentheses)

SPLITPOINT_LAPACK(s, kernels::Precision::f32, float, float, orgqr, syevd)
SPLITPOINT_LAPACK(d, kernels::Precision::f64, double, double, orgqr, syevd)
SPLITPOINT_LAPACK(c, kernels::Precision::c64, void, float, ungqr, heevd)
SPLITPOINT_LAPACK(z, kernels::Precision::c128, void, double, ungqr, heevd)

} // namespace splitpoint::library
