// A BLAS and LAPACK that take their time and compute nothing, with the habits of real ones.

#include <algorithm>
#include <chrono>
#include <csetjmp>
#include <cstdint>
#include <thread>
#include <vector>

namespace {

void take_ms(std::int64_t milliseconds) {
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

} // namespace

extern "C" {

std::jmp_buf* mock_error_handler = nullptr;

/// Takes as many milliseconds as K is long.
void dgemm_(const char*, const char*, const int*, const int*, const int* k, const double*, const double*,
            const int*, const double*, const int*, const double*, double*, const int*) {
    take_ms(*k);
}

/// MKL's other names. Each leaves its mark through its last argument.
void dpotrf(const char*, const int*, double*, const int*, int* info) {
    *info = 1;
}

void DPOTRF(const char*, const int*, double*, const int*, int* info) {
    *info = 2;
}

void dpotrf_64(const char*, const std::int64_t*, double*, const std::int64_t*, std::int64_t* info) {
    *info = 3;
}

/// Leaves by longjmp, as R's error handler does.
void dpotrf_(const char*, const int*, double*, const int*, int*) {
    std::longjmp(*mock_error_handler, 1);
}

void dgetrf_(const int* m, const int*, double*, const int*, int*, int*) {
    const double one = 1;
    const int k = 20;
    dgemm_("N", "N", m, m, &k, &one, nullptr, m, nullptr, m, &one, nullptr, m);
}

/// Factors once on the caller's thread, and once on each of three of its own.
void dgesv_(const int* n, const int*, double* a, const int* lda, int* pivots, double*, const int*,
            int* info) {
    std::vector<std::jthread> threads(3);
    std::ranges::generate(threads,
                          [&] { return std::jthread([&] { dgetrf_(n, n, a, lda, pivots, info); }); });
    dgetrf_(n, n, a, lda, pivots, info);
}

/// The longest list of arguments. It answers only if the lengths of its letters arrive behind them.
void zheevr_(const char*, const char*, const char*, const int*, void*, void*, void*, void*, void*, void*,
             void*, void*, void*, void*, void*, void*, void*, const int*, void*, const int*, void*,
             const int*, int* info, std::size_t first, std::size_t second, std::size_t third) {
    *info = first == 1 && second == 1 && third == 1 ? 0 : -1;
}

/// No BLAS routine, although it is named like one.
double dsymm(double factor, int a, int b, int c, int d, int e, int f, int g, double offset) {
    return factor * (a + b + c + d + e + f + g) + offset;
}

} // extern "C"
