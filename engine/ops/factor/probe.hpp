#pragma once

#include "engine/ops/workload.hpp"

#include <complex>

/// Checks of a whole result in O(n²): both sides of its equation are multiplied by a random vector, the
/// probe. No element of that is near zero, so no element of the result escapes.
namespace splitpoint::ops::factor {

/// A sum, and the sum of the squares of its terms, which scales its rounding error. Long doubles are more
/// exact than the results that they check, and hold the square of any double.
struct Terms {
    std::complex<long double> sum;
    long double squares = 0;
};
using Vector = std::vector<Terms>;

enum class Elements { all, lower, strictly_lower, unit_lower, upper };

/// Of a column-major matrix without padding. The elements that are left out count as zeros.
struct MatrixView {
    Precision precision = Precision::f64;
    const std::byte* data = nullptr;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    Elements part = Elements::all;
};

Vector make_probe(std::uint64_t seed, std::int64_t length);

Vector times(const MatrixView& matrix, const Vector& by, execute::ThreadPool& pool);

/// By the conjugate transpose.
Vector adjoint_times(const MatrixView& matrix, const Vector& by, execute::ThreadPool& pool);

/// The 2-norms of the sums, and of all their terms.
long double norm_of(const Vector& vector);
long double norm_of_terms(const Vector& vector);

/// What rounding explains in sums of this length, as a multiple of the 2-norm of their terms. Sums of random
/// signs stay near that norm, so their errors grow as the root of their number; sums of other data need not.
double tolerance_of(const Plan& plan, std::int64_t length);

/// Row by row. `subject` names `got` in a fault.
Check compare_rows(const Vector& got, const Vector& expected, Precision precision, double tolerance,
                   const char* subject);

/// As a whole, for results of reflections and rotations, which spread their errors over all rows.
Check compare_norms(const Vector& got, const Vector& expected, Precision precision, double tolerance,
                    const char* subject);

/// The larger error, and the first fault.
Check worse_of(const Check& one, const Check& other);

} // namespace splitpoint::ops::factor
