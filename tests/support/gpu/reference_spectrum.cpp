#include "tests/support/gpu/plain_matrix.hpp"
#include "tests/support/gpu/reference_dense.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <optional>

namespace splitpoint::testing {
namespace {

constexpr int most_sweeps = 60;

/// Rotates pairs of columns until all are orthogonal, and returns the product of the rotations. Nothing if
/// they never are.
std::optional<PlainMatrix> orthogonalise(PlainMatrix& a) {
    PlainMatrix v = PlainMatrix::identity(a.columns);
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
        bool rotated = false;
        for (std::int64_t p = 0; p < a.columns; ++p) {
            for (std::int64_t q = p + 1; q < a.columns; ++q) {
                const double first = a.dot(p, p).real();
                const double second = a.dot(q, q).real();
                const Number mixed = a.dot(p, q);
                if (std::abs(mixed) <= 1e-15 * std::sqrt(first) * std::sqrt(second)) {
                    continue;
                }
                rotated = true;
                const double angle = std::atan(2 * std::abs(mixed) / (second - first)) / 2;
                const Number sine = std::sin(angle) * mixed / std::abs(mixed);
                for (PlainMatrix* each : {&a, &v}) {
                    for (std::int64_t row = 0; row < each->rows; ++row) {
                        const Number old = (*each)(row, p);
                        (*each)(row, p) = std::cos(angle) * old - std::conj(sine) * (*each)(row, q);
                        (*each)(row, q) = sine * old + std::cos(angle) * (*each)(row, q);
                    }
                }
            }
        }
        if (!rotated) {
            return v;
        }
    }
    return std::nullopt;
}

/// Makes a column a unit vector that is orthogonal to those before it.
void complete(PlainMatrix& u, std::int64_t column) {
    for (std::int64_t row = 0; row < u.rows && u.dot(column, column).real() < 0.5 / u.rows; ++row) {
        u.scale(column, 0);
        u(row, column) = 1;
        for (std::int64_t earlier = 0; earlier < 2 * column; ++earlier) {
            u.subtract(column, u.dot(earlier % column, column), u, earlier % column);
        }
    }
    u.scale(column, 1 / std::sqrt(u.dot(column, column).real()));
}

/// Fills the other triangle, and makes every eigenvalue positive, and so a singular value. Returns the shift.
double make_definite(PlainMatrix& a) {
    double shift = 0;
    for (std::int64_t column = 0; column < a.columns; ++column) {
        for (std::int64_t row = 0; row < column; ++row) {
            a(row, column) += std::conj(a(column, row));
            a(column, row) = std::conj(a(row, column));
        }
    }
    for (std::int64_t column = 0; column < a.columns; ++column) {
        shift = std::hypot(shift, 1.1 * std::sqrt(a.dot(column, column).real()));
    }
    shift = shift > 0 ? shift : 1;
    for (std::int64_t column = 0; column < a.columns; ++column) {
        a(column, column) = a(column, column).real() + shift;
    }
    return shift;
}

} // namespace

void reference_spectrum(const kernels::DenseCall& call, const kernels::HostOperands& operands) {
    const kernels::Gemm& sizes = call.sizes;
    const bool is_eigh = call.routine == kernels::Routine::eigh;
    const kernels::Spectrum spectrum{sizes.n};
    const auto in_record = [&](std::int64_t at) {
        return operands.b.data + at * element_bytes(sizes.precision);
    };
    PlainMatrix a = PlainMatrix::load(sizes.precision, operands.c, sizes.m, sizes.n,
                                      is_eigh ? triangle(call.form.upper) : nullptr);
    const double shift = is_eigh ? make_definite(a) : 0;
    const std::optional<PlainMatrix> rotations = orthogonalise(a);
    const std::int32_t status = rotations ? 0 : 1;
    std::memcpy(in_record(spectrum.status_at()), &status, sizeof status);
    if (!rotations) {
        return;
    }
    const auto norm_of = [&](std::int64_t column) { return std::sqrt(a.dot(column, column).real()); };
    std::vector<std::int64_t> order(sizes.n);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::int64_t column) { return (is_eigh ? 1 : -1) * norm_of(column); });
    PlainMatrix values(sizes.n, 1);
    PlainMatrix left(sizes.m, std::max(sizes.n, sizes.k));
    PlainMatrix right(sizes.n, sizes.n);
    for (std::int64_t place = 0; place < sizes.n; ++place) {
        const double norm = norm_of(order[place]);
        values(place, 0) = norm - shift;
        left.subtract(place, norm > 0 ? -1 / norm : 0, a, order[place]);
        right.subtract(place, -1, *rotations, order[place]);
    }
    values.store(real_precision(sizes.precision), operands.b);
    if (is_eigh && sizes.k > 0) {
        right.store(sizes.precision, operands.c);
    } else if (sizes.k > 0) {
        for (std::int64_t column = 0; column < sizes.k; ++column) {
            complete(left, column);
        }
        left.store(sizes.precision, operands.a);
        right.transposed(true).store(sizes.precision, {in_record(spectrum.right_vectors_at()), sizes.n});
    }
}

} // namespace splitpoint::testing
