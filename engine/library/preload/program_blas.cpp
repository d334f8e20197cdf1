#include "engine/library/preload/program_blas.hpp"

#include "engine/library/preload/nesting.hpp"

namespace splitpoint::offload {
namespace {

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

template <bool is_cblas>
void call_original(void* routine, const kernels::Gemm& product, const kernels::HostOperands& host) {
    const Site site{.original = routine};
    const Inside inside(site, {.routine = row_of("dgemm")});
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

ProgramBlas program_blas(Entry gemm, void* original) {
    return {original, gemm.is_cblas ? call_original<true> : call_original<false>};
}

} // namespace splitpoint::offload
