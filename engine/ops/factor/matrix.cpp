#include "engine/ops/factor/matrix.hpp"

#include "engine/core/matrices/matrix_file.hpp"
#include "engine/core/plan/workloads/dense.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "kernels/api/numbers.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

namespace splitpoint::ops::factor {
namespace {

using schedule::Range;

bool is_hermitian(Pattern pattern) {
    return pattern == Pattern::hermitian || pattern == Pattern::definite;
}

/// A random Hermitian matrix has its eigenvalues within 1.7 √N, and a real one within 1.2 √N. A diagonal much
/// larger than that would make the updates too small for their faults to show.
template <class T>
void generate(const Contents& contents, std::uint64_t seed, T* matrix, execute::ThreadPool& pool) {
    // Stream 1 is the probe's.
    const RandomSequence random(seed, contents.is_b ? 2 : 0);
    const std::int64_t rows = contents.rows;
    const bool mirrors = is_hermitian(contents.pattern);
    const bool shifts = contents.pattern == Pattern::definite || contents.pattern == Pattern::heavy_diagonal;
    const double shift = shifts ? 2 * std::sqrt(rows) + 2 : 0;
    pool.share_out(contents.columns, [&](Range columns) {
        for (std::int64_t column = columns.begin; column < columns.end; ++column) {
            for (std::int64_t row = 0; row < rows; ++row) {
                const std::int64_t index =
                    mirrors && row < column ? row * rows + column : column * rows + row;
                Scalar value = random[index] + (row == column ? shift : 0);
                if (!kernels::is_real_number<T> && !(mirrors && row == column)) {
                    value.imaginary = (mirrors && row < column ? -1 : 1) * random[-1 - index];
                }
                matrix[column * rows + row] = value.as<T>();
            }
        }
    });
}

template <class T>
void transpose(const Contents& contents, const T* by_rows, T* by_columns, execute::ThreadPool& pool) {
    constexpr std::int64_t band = 32;
    pool.share_out(contents.columns, [&](Range columns) {
        for (; !columns.empty(); columns.begin += band) {
            for (std::int64_t row = 0; row < contents.rows; ++row) {
                for (std::int64_t column = columns.begin; column < columns.first(band).end; ++column) {
                    by_columns[column * contents.rows + row] = by_rows[row * contents.columns + column];
                }
            }
        }
    });
}

[[noreturn]] void refuse_asymmetry(const Plan& plan, std::int64_t row, std::int64_t column,
                                   std::complex<double> lower, std::complex<double> upper) {
    const auto text = [](std::complex<double> value) {
        return value.imag() == 0 ? fmt::format("{:g}", value.real())
                                 : fmt::format("{:g}{:+g}i", value.real(), value.imag());
    };
    const std::string other =
        row == column ? ", which is on the diagonal"
                      : fmt::format(" and {} in row {}, column {}", text(upper), column + 1, row + 1);
    throw InputError(
        fmt::format("{} needs a {} matrix, but {} has {} in row {}, column {}{}, counting from 1",
                    plan.workload, is_complex(plan.precision) ? "Hermitian" : "symmetric",
                    in_quotes(plan.a_file), text(lower), row + 1, column + 1, other));
}

/// The routines read one triangle, and would work on another matrix than the user's without a word. A
/// difference such as computing or printing in single precision leaves is no asymmetry, and is evened out.
template <class T>
void make_hermitian(const Plan& plan, std::int64_t order, const T* by_rows, T* by_columns) {
    const auto root = [&](std::int64_t index) { return std::sqrt(std::abs(by_rows[index * (order + 1)])); };
    for (std::int64_t row = 0; row < order; ++row) {
        for (std::int64_t column = 0; column <= row; ++column) {
            const std::complex<double> lower = by_rows[row * order + column];
            const std::complex<double> upper = by_columns[row * order + column];
            if (lower == std::conj(upper)) {
                continue;
            }
            if (std::abs(lower - std::conj(upper)) >
                1e-5 * std::max(1.0 * root(row) * root(column), std::abs(lower))) {
                refuse_asymmetry(plan, row, column, lower, upper);
            }
            by_columns[row * order + column] =
                Scalar(lower.real(), row == column ? 0 : -lower.imag()).as<T>();
        }
    }
}

} // namespace

HostArray random_matrix(const Contents& contents, const Plan& plan, execute::Machine& machine) {
    HostArray matrix(machine, plan, contents.rows * contents.columns);
    kernels::with_number_type(plan.precision, [&]<class T>(T) {
        generate(contents, plan.seed, matrix.as<T>(), machine.helpers());
    });
    return matrix;
}

Matrix::Matrix(const Contents& contents, const Plan& plan, execute::Machine& machine)
    : rows_(contents.rows), columns_(contents.columns), precision_(plan.precision), pool_(machine.helpers()),
      original_(machine, rows_ * columns_ * element_bytes(precision_), false),
      // OpenBLAS 0.3.21's complex gemv reads one element past a vector, and LAPACK gives it rows of the
      // matrix.
      result_(machine, plan, rows_ * (columns_ + 1)) {
    kernels::with_number_type(precision_, [&]<class T>(T) {
        T* const matrix = reinterpret_cast<T*>(original_.data());
        if (plan.a_file.empty() || contents.is_b) {
            generate(contents, plan.seed, matrix, pool_);
            return;
        }
        read_matrix(plan.a_file, precision_, {result_.data(), columns_});
        transpose(contents, result_.as<T>(), matrix, pool_);
        if (is_hermitian(contents.pattern)) {
            make_hermitian(plan, rows_, result_.as<T>(), matrix);
        }
    });
}

void Matrix::restore(std::int64_t count) {
    pool_.share_out(count * rows_ * element_bytes(precision_), [&](Range part) {
        std::memcpy(result_.data() + part.begin, original_.data() + part.begin, part.size());
    });
}

void resolve(Plan& plan) {
    if (plan.a_file.empty()) {
        return;
    }
    const MatrixInfo stored = inspect_matrix(plan.a_file, plan.precision);
    const bool is_square = kind_of(plan).dimensions == 1;
    if (is_square && stored.rows != stored.columns) {
        throw InputError(fmt::format("{} needs a square matrix, but {} is {} x {}", plan.workload,
                                     in_quotes(plan.a_file), stored.rows, stored.columns));
    }
    const Shape shape{stored.rows, is_square ? 0 : stored.columns};
    if (!plan.sizes.empty() && plan.sizes.front() != shape) {
        throw InputError(fmt::format("the matrix in {} has size {}, not the plan's {}",
                                     in_quotes(plan.a_file), format_shape(shape),
                                     format_shape(plan.sizes.front())));
    }
    plan.sizes = {shape};
}

double needed_bytes(const Plan& plan, const Shape& shape) {
    constexpr double checking_vectors = 8;
    const std::int64_t longest = std::max({shape.m, shape.n, kinds::rhs.of(plan)});
    return kind_of(plan).demand(plan, shape).host_bytes +
           checking_vectors * sizeof(Terms) * static_cast<double>(longest);
}

} // namespace splitpoint::ops::factor
