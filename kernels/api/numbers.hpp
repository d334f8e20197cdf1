#pragma once

#include "kernels/api/precision.hpp"

#include <complex>
#include <tuple>

/// The four types of BLAS and LAPACK. A complex one may be any library's pair of float or double.
namespace splitpoint::kernels {

template <class T>
inline constexpr bool is_real_number = std::is_floating_point_v<T>;

/// The type of each part of T.
template <class T>
using RealOf = std::conditional_t<is_real_number<T>, T,
                                  std::conditional_t<sizeof(T) == 2 * sizeof(float), float, double>>;

/// Picks one of four routines, given in the order of their letters: s, d, c and z.
template <class T>
constexpr auto of_type(auto... routines) {
    return std::get<(is_real_number<T> ? 0 : 2) + (sizeof(RealOf<T>) == sizeof(double) ? 1 : 0)>(
        std::tuple(routines...));
}

/// Calls `visit` with a zero of the type of f64, c128 or c64, or else with a float.
template <class C64 = std::complex<float>, class C128 = std::complex<double>>
decltype(auto) with_number_type(Precision precision, auto visit) {
    if (is_complex(precision)) {
        return precision == Precision::c128 ? visit(C128{}) : visit(C64{});
    }
    return precision == Precision::f64 ? visit(double{}) : visit(float{});
}

} // namespace splitpoint::kernels
