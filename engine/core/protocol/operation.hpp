#pragma once

#include "engine/core/types/shape.hpp"

#include <algorithm>
#include <cstdint>

/// What the engine can do on a caller's memory, and which measurements tell whether that pays.
namespace splitpoint::offload {

/// Named as in BLAS and LAPACK, with the Hermitian and unitary forms. engine/library/call.hpp has their
/// operands.
enum class Operation : std::uint8_t {
    none,
    gemm,
    symm,
    syrk,
    trmm,
    trsm,
    getrf,
    getrs,
    getri,
    gesv,
    potrf,
    potrs,
    potri,
    posv,
    geqrf,
    orgqr,
    eigh,
    svd,
};

/// The workload whose runs a rule rests on. The two that end in `values` are without vectors.
enum class Basis : std::uint8_t { gemm, syrk, trsm, lu, cholesky, qr, eigh, eigh_values, svd, svd_values };
inline constexpr std::size_t basis_count = 10;

/// The measurable work that a call is most like.
struct Likeness {
    Basis basis = Basis::gemm;
    Shape size;       ///< As a plan of that workload has it, with its default options.
    double times = 1; ///< The engine does so many times that work,
    double waste = 1; ///< which is so many times what LAPACK's own method needs.

    /// The product with about as much arithmetic for each element, by which sizes of one basis are compared.
    constexpr Shape product() const {
        switch (basis) {
        case Basis::gemm:
            return size;
        case Basis::syrk:
        case Basis::trsm:
            return {size.m, size.m, size.n};
        case Basis::qr:
        case Basis::svd:
        case Basis::svd_values:
            return {size.m, size.n, std::min(size.m, size.n)};
        case Basis::lu:
        case Basis::cholesky:
        case Basis::eigh:
        case Basis::eigh_values:
            break;
        }
        return {size.m, size.m, size.m};
    }
};

/// A factorization of so many thirds of the order's cube, and then two triangles. It is like the larger part.
constexpr Likeness likeness_of_solving(Basis factorization, double thirds, const Shape& shape) {
    const double factoring = thirds * static_cast<double>(shape.m) / 3;
    const auto triangle = static_cast<double>(shape.n);
    return factoring >= 2 * triangle ? Likeness{factorization, {shape.m}, 1 + 2 * triangle / factoring}
                                     : Likeness{Basis::trsm, {shape.m, shape.n}, 2 + factoring / triangle};
}

/// For a shape as a Call has it, with something to compute.
constexpr Likeness likeness_of(Operation operation, const Shape& shape, bool vectors = true) {
    const auto [m, n, k] = shape;
    const Shape tall{std::max(m, n), std::min(m, n)};
    switch (operation) {
    case Operation::none:
    case Operation::gemm:
        break;
    case Operation::symm: // Its triangle is mirrored first.
        return {Basis::gemm, shape, 1.05, 1.05};
    case Operation::trmm:
        return {Basis::gemm, shape, 1, 2};
    case Operation::syrk:
        return {Basis::syrk, shape};
    case Operation::trsm:
        return {Basis::trsm, {k, k == m ? n : m}};
    case Operation::getrf:
        return {Basis::lu, {tall.n}, 1.5 * static_cast<double>(tall.m) / static_cast<double>(tall.n) - 0.5};
    case Operation::getrs:
    case Operation::potrs:
        return {Basis::trsm, {m, n}, 2};
    case Operation::getri:
        return {Basis::trsm, {m, m}, 2, 1.5};
    case Operation::potri:
        return {Basis::trsm, {m, m}, 2, 3};
    case Operation::gesv:
        return likeness_of_solving(Basis::lu, 2, shape);
    case Operation::posv:
        return likeness_of_solving(Basis::cholesky, 1, shape);
    case Operation::potrf:
        return {Basis::cholesky, {m}};
    case Operation::geqrf: // With k columns of Q, which take about as long again.
        return {Basis::qr, tall, k > 0 ? 2.0 : 1.0};
    case Operation::orgqr:
        return {Basis::qr, {m, k}, 2 * static_cast<double>(n) / static_cast<double>(k) - 1};
    case Operation::eigh:
        return {vectors ? Basis::eigh : Basis::eigh_values, {m}};
    case Operation::svd:
        return {vectors ? Basis::svd : Basis::svd_values, tall};
    }
    return {Basis::gemm, shape};
}

} // namespace splitpoint::offload
