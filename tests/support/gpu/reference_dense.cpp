#include "tests/support/gpu/reference_dense.hpp"

#include "tests/support/gpu/plain_matrix.hpp"

namespace splitpoint::testing {

using kernels::DenseCall;
using kernels::HostOperands;
using kernels::Routine;

namespace {

void multiply_symmetric(const DenseCall& call, const HostOperands& operands) {
    const kernels::Gemm& sizes = call.sizes;
    const bool hermitian = call.form.hermitian;
    const auto selected = triangle(call.form.upper);
    const PlainMatrix a =
        sizes.transpose_a
            ? PlainMatrix::load(sizes.precision, operands.a, sizes.k, sizes.n).transposed(hermitian)
            : PlainMatrix::load(sizes.precision, operands.a, sizes.n, sizes.k);
    PlainMatrix c = sizes.beta == 0
                        ? PlainMatrix(sizes.n, sizes.n)
                        : PlainMatrix::load(sizes.precision, operands.c, sizes.n, sizes.n, selected);
    for (std::int64_t column = 0; column < sizes.n; ++column) {
        c.scale(column, sizes.beta.as<Number>());
        for (std::int64_t term = 0; term < sizes.k; ++term) {
            const Number factor = hermitian ? std::conj(a(column, term)) : a(column, term);
            c.subtract(column, -sizes.alpha.as<Number>() * factor, a, term);
        }
        c(column, column) = hermitian ? c(column, column).real() : c(column, column);
    }
    c.store(sizes.precision, operands.c, selected);
}

/// From the right, to which one from the left is transposed.
void solve(const DenseCall& call, const HostOperands& operands) {
    const kernels::Gemm& sizes = call.sizes;
    const bool on_right = call.form.on_right;
    const std::int64_t order = on_right ? sizes.n : sizes.m;
    PlainMatrix a = PlainMatrix::load(sizes.precision, operands.a, order, order, triangle(call.form.upper));
    PlainMatrix x = PlainMatrix::load(sizes.precision, operands.c, sizes.m, sizes.n);
    if (sizes.transpose_a) {
        a = a.transposed(sizes.conjugate_a);
    }
    if (!on_right) {
        a = a.transposed(false);
        x = x.transposed(false);
    }
    const bool forwards = (call.form.upper != sizes.transpose_a) == on_right;
    const auto nth = [&](std::int64_t step) { return forwards ? step : order - 1 - step; };
    for (std::int64_t step = 0; step < order; ++step) {
        x.scale(nth(step), sizes.alpha.as<Number>());
        for (std::int64_t earlier = 0; earlier < step; ++earlier) {
            x.subtract(nth(step), a(nth(earlier), nth(step)), x, nth(earlier));
        }
        x.scale(nth(step), call.form.unit_diagonal ? 1.0 : 1.0 / a(nth(step), nth(step)));
    }
    (on_right ? x : x.transposed(false)).store(sizes.precision, operands.c);
}

void factor_cholesky(PlainMatrix& c, std::int32_t* record) {
    record[c.columns] = 0;
    for (std::int32_t step = 0; step < c.columns; ++step) {
        c(step, step) = c(step, step).real();
        if (!(c(step, step).real() > 0)) {
            record[c.columns] = step + 1;
            return;
        }
        c.scale(step, 1 / std::sqrt(c(step, step).real()), step);
        for (std::int64_t later = step + 1; later < c.columns; ++later) {
            c.subtract(later, std::conj(c(later, step)), c, step, later);
        }
    }
}

void factor_lu(PlainMatrix& c, std::int32_t* record) {
    const auto size_of = [](Number value) { return std::abs(value.real()) + std::abs(value.imag()); };
    record[c.columns] = 0;
    for (std::int32_t step = 0; step < std::min(c.rows, c.columns); ++step) {
        std::int32_t pivot = step;
        for (std::int32_t row = step; row < c.rows; ++row) {
            pivot = size_of(c(row, step)) > size_of(c(pivot, step)) ? row : pivot;
        }
        record[step] = pivot + 1;
        c.swap_rows(step, pivot);
        if (c(step, step) != 0.0) {
            c.scale(step, 1.0 / c(step, step), step + 1);
        } else if (record[c.columns] == 0) {
            record[c.columns] = step + 1;
        }
        for (std::int64_t later = step + 1; later < c.columns; ++later) {
            c.subtract(later, c(step, later), c, step, step + 1);
        }
    }
}

/// Returns the taus.
PlainMatrix factor_qr(PlainMatrix& c) {
    PlainMatrix taus(std::min(c.rows, c.columns), 1);
    for (std::int64_t step = 0; step < taus.rows; ++step) {
        const Number first = c(step, step);
        const double below = c.dot(step, step, step + 1).real();
        if (below == 0 && first.imag() == 0) {
            continue;
        }
        const double beta = -std::copysign(std::sqrt(std::norm(first) + below), first.real());
        taus(step, 0) = (beta - first) / beta;
        c.scale(step, 1.0 / (first - beta), step + 1);
        c(step, step) = 1;
        for (std::int64_t later = step + 1; later < c.columns; ++later) {
            c.subtract(later, std::conj(taus(step, 0)) * c.dot(step, later, step), c, step, step);
        }
        c(step, step) = beta;
    }
    return taus;
}

void unpack_reflectors(const kernels::Gemm& sizes, const HostOperands& operands) {
    const PlainMatrix stored = PlainMatrix::load(sizes.precision, operands.a, sizes.n, sizes.n);
    const PlainMatrix taus = PlainMatrix::load(sizes.precision, operands.b, sizes.n, 1);
    PlainMatrix squares(sizes.n, 2 * sizes.n);
    for (std::int64_t column = 0; column < sizes.n; ++column) {
        const Number tau = taus(column, 0);
        squares(column, sizes.n + column) = tau == 0.0 ? 1 : -1.0 / std::conj(tau);
        if (tau != 0.0) {
            squares(column, column) = 1;
            squares.subtract(column, -1, stored, column, column + 1);
        }
    }
    squares.store(sizes.precision, operands.c);
}

void work_in_place(const DenseCall& call, const HostOperands& operands) {
    const kernels::Gemm& sizes = call.sizes;
    const auto selected = call.routine == Routine::cholesky ? triangle(call.form.upper) : nullptr;
    PlainMatrix c = PlainMatrix::load(sizes.precision, operands.c, sizes.m, sizes.n, selected);
    auto* const record = reinterpret_cast<std::int32_t*>(operands.b.data);
    if (call.routine == Routine::cholesky) {
        c = call.form.upper ? c.transposed(true) : c;
        factor_cholesky(c, record);
        c = call.form.upper ? c.transposed(true) : c;
    } else if (call.routine == Routine::lu) {
        factor_lu(c, record);
    } else if (call.routine == Routine::qr) {
        factor_qr(c).store(sizes.precision, operands.b);
    } else {
        const auto* const pivots = reinterpret_cast<const std::int32_t*>(operands.a.data);
        for (std::int64_t row = 0; row < sizes.k; ++row) {
            if (pivots[row] >= 1 && pivots[row] <= c.rows) {
                c.swap_rows(row, pivots[row] - 1);
            }
        }
    }
    c.store(sizes.precision, operands.c, selected);
}

} // namespace

std::array<Extent, 3> extents_of(const DenseCall& call) {
    const std::int64_t m = call.sizes.m;
    const std::int64_t n = call.sizes.n;
    const std::int64_t k = call.sizes.k;
    const std::int64_t element = element_bytes(call.sizes.precision);
    const Extent none;
    const Extent square{n, n, element};
    const Extent matrix{n, m, element};
    switch (call.routine) {
    case Routine::symmetric:
        return {call.sizes.transpose_a ? Extent{n, k, element} : Extent{k, n, element}, none, square};
    case Routine::solve:
        return {call.form.on_right ? square : Extent{m, m, element}, none, matrix};
    case Routine::cholesky:
    case Routine::lu:
        return {none, Extent{1, n + 1, 4}, matrix};
    case Routine::swap_rows:
        return {Extent{1, k, 4}, none, matrix};
    case Routine::qr:
        return {none, Extent{1, std::min(m, n), element}, matrix};
    case Routine::reflectors:
        return {square, Extent{1, n, element}, Extent{2 * n, n, element}};
    case Routine::eigh:
        return {none, Extent{1, kernels::Spectrum{n}.elements(false), element}, square};
    case Routine::svd:
        return {Extent{k, m, element}, Extent{1, kernels::Spectrum{n}.elements(k > 0), element}, matrix};
    case Routine::multiply:
    case Routine::permute:
        break;
    }
    throw std::logic_error("this routine has a reference of its own");
}

void reference_dense(const DenseCall& call, const HostOperands& operands) {
    if (call.routine == Routine::symmetric) {
        multiply_symmetric(call, operands);
    } else if (call.routine == Routine::solve) {
        solve(call, operands);
    } else if (call.routine == Routine::reflectors) {
        unpack_reflectors(call.sizes, operands);
    } else if (call.routine == Routine::eigh || call.routine == Routine::svd) {
        reference_spectrum(call, operands);
    } else {
        work_in_place(call, operands);
    }
}

} // namespace splitpoint::testing
