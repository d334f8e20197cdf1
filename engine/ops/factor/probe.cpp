#include "engine/ops/factor/probe.hpp"

#include "engine/ops/common/host_array.hpp"
#include "kernels/api/numbers.hpp"

#include <fmt/core.h>

#include <cmath>

namespace splitpoint::ops::factor {
namespace {

using schedule::Range;

/// Adds `elements[index * stride]` times `by[index]` for each index. `sign` is that of the imaginary parts.
template <class T>
[[gnu::noinline]] void add_terms(Terms& out, const T* elements, std::int64_t stride, int sign,
                                 const Terms* by, Range indices) {
    long double real = out.sum.real();
    long double imaginary = out.sum.imag();
    long double squares = out.squares;
    for (std::int64_t index = indices.begin; index < indices.end; ++index) {
        const long double element = std::real(elements[index * stride]);
        real += element * by[index].sum.real();
        squares += element * element * by[index].squares;
        if constexpr (!kernels::is_real_number<T>) {
            const long double other = sign * elements[index * stride].imag();
            real -= other * by[index].sum.imag();
            imaginary += element * by[index].sum.imag() + other * by[index].sum.real();
            squares += other * other * by[index].squares;
        }
    }
    out = {{real, imaginary}, squares};
}

/// Those of `indices` that count in one row of a matrix, or in one column.
Range within(Elements part, std::int64_t line, bool is_row, Range indices) {
    const int diagonal = part == Elements::lower || part == Elements::upper ? 1 : 0;
    if (part == Elements::all) {
        return indices;
    }
    if ((part == Elements::upper) == is_row) {
        return {std::max(indices.begin, line + 1 - diagonal), indices.end};
    }
    return {indices.begin, std::min(indices.end, line + diagonal)};
}

Vector start_of(const MatrixView& matrix, const Vector& by, std::int64_t length) {
    Vector out = matrix.part == Elements::unit_lower ? by : Vector();
    out.resize(length);
    return out;
}

/// The error, or the fault of a result that is not finite.
Check difference_of(const Vector& got, const Vector& expected, const char* subject) {
    long double squares = 0;
    for (std::size_t row = 0; row < got.size(); ++row) {
        squares += std::norm(got[row].sum - expected[row].sum);
    }
    if (!std::isfinite(squares)) {
        return {.fault = fmt::format(
                    "{} has an element that was never written or that overflowed this precision", subject)};
    }
    const long double scale = norm_of(expected);
    return {static_cast<double>(std::sqrt(squares) / (scale > 0 ? scale : 1))};
}

/// What underflow may lose.
long double least_difference(Precision precision, std::size_t length) {
    return static_cast<long double>(length) * length *
           (real_precision(precision) == Precision::f32 ? std::numeric_limits<float>::min()
                                                        : std::numeric_limits<double>::min());
}

} // namespace

Vector make_probe(std::uint64_t seed, std::int64_t length) {
    const RandomSequence random(seed, 1);
    Vector probe;
    for (std::int64_t index = 0; index < length; ++index) {
        const long double value = (random[index] + std::copysign(1.0, random[index])) / 2;
        probe.push_back({value, value * value});
    }
    return probe;
}

Vector times(const MatrixView& matrix, const Vector& by, execute::ThreadPool& pool) {
    // A few columns at a time, whose cache lines serve the next rows too.
    constexpr std::int64_t band = 8;
    Vector out = start_of(matrix, by, matrix.rows);
    pool.share_out(matrix.rows, [&](Range rows) {
        kernels::with_number_type(matrix.precision, [&]<class T>(T) {
            for (Range columns{0, matrix.columns}; !columns.empty(); columns.begin += band) {
                for (std::int64_t row = rows.begin; row < rows.end; ++row) {
                    if (const Range part = within(matrix.part, row, true, columns.first(band));
                        !part.empty()) {
                        add_terms(out[row], reinterpret_cast<const T*>(matrix.data) + row, matrix.rows, 1,
                                  by.data(), part);
                    }
                }
            }
        });
    });
    return out;
}

Vector adjoint_times(const MatrixView& matrix, const Vector& by, execute::ThreadPool& pool) {
    Vector out = start_of(matrix, by, matrix.columns);
    pool.share_out(matrix.columns, [&](Range columns) {
        kernels::with_number_type(matrix.precision, [&]<class T>(T) {
            for (std::int64_t column = columns.begin; column < columns.end; ++column) {
                add_terms(out[column], reinterpret_cast<const T*>(matrix.data) + column * matrix.rows, 1, -1,
                          by.data(), within(matrix.part, column, false, {0, matrix.rows}));
            }
        });
    });
    return out;
}

long double norm_of(const Vector& vector) {
    long double squares = 0;
    for (const Terms& terms : vector) {
        squares += std::norm(terms.sum);
    }
    return std::sqrt(squares);
}

long double norm_of_terms(const Vector& vector) {
    long double squares = 0;
    for (const Terms& terms : vector) {
        squares += terms.squares;
    }
    return std::sqrt(squares);
}

double tolerance_of(const Plan& plan, std::int64_t length) {
    const auto terms = static_cast<double>(length * element_parts(plan.precision));
    return (real_precision(plan.precision) == Precision::f32 ? 0x1p-24 : 0x1p-53) *
           (plan.a_file.empty() ? 32 + 4 * std::sqrt(terms) : 128 + 8 * terms);
}

Check compare_rows(const Vector& got, const Vector& expected, Precision precision, double tolerance,
                   const char* subject) {
    Check check = difference_of(got, expected, subject);
    for (std::size_t row = 0; row < got.size() && !check.fault; ++row) {
        const long double difference = std::abs(got[row].sum - expected[row].sum);
        const long double allowed = tolerance * std::sqrt(std::max(got[row].squares, expected[row].squares)) +
                                    least_difference(precision, got.size());
        if (difference > allowed) {
            check.fault =
                fmt::format("row {} of {} is off by {:.3g}, where rounding explains {:.3g}", row + 1, subject,
                            static_cast<double>(difference), static_cast<double>(allowed));
        }
    }
    return check;
}

Check compare_norms(const Vector& got, const Vector& expected, Precision precision, double tolerance,
                    const char* subject) {
    Check check = difference_of(got, expected, subject);
    const long double scale = norm_of(expected);
    const auto allowed =
        static_cast<double>((tolerance * norm_of_terms(expected) + least_difference(precision, got.size())) /
                            (scale > 0 ? scale : 1));
    if (check.error > allowed) {
        check.fault = fmt::format("{} has a relative error of {:.3g}, where rounding explains {:.3g}",
                                  subject, check.error.value_or(0), allowed);
    }
    return check;
}

Check worse_of(const Check& one, const Check& other) {
    return {one.error && other.error ? std::max(one.error, other.error) : std::nullopt,
            one.fault ? one.fault : other.fault};
}

} // namespace splitpoint::ops::factor
