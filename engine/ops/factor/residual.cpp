#include "engine/ops/factor/residual.hpp"

#include "engine/ops/factor/records.hpp"
#include "kernels/api/numbers.hpp"

#include <fmt/core.h>

#include <cmath>

namespace splitpoint::ops::factor {
namespace {

constexpr double largest_useful_error = 0.01;

/// What LAPACK chooses pivots by.
template <class T>
long double pivot_size(T element) {
    return std::abs(static_cast<long double>(std::real(element))) + std::abs(std::imag(element));
}

/// Partial pivoting keeps every element of L within 1, to the accuracy of a division. As a complex pivot is
/// chosen by the sum of its parts, the bound there is √2.
template <class T>
std::optional<std::string> check_multipliers(const T* factors, std::int64_t order,
                                             execute::ThreadPool& pool) {
    using Real = kernels::RealOf<T>;
    constexpr Real bound =
        (kernels::is_real_number<T> ? 1 : 2) * (1 + 16 * std::numeric_limits<Real>::epsilon());
    std::vector<char> exceeds(order);
    pool.share_out(order, [&](Range columns) {
        for (std::int64_t column = columns.begin; column < columns.end; ++column) {
            exceeds[column] = std::any_of(factors + column * (order + 1) + 1, factors + (column + 1) * order,
                                          [](T element) { return std::norm(element) > bound; });
        }
    });
    const auto found = std::ranges::find(exceeds, true);
    if (found == exceeds.end()) {
        return std::nullopt;
    }
    return fmt::format("the pivot of column {} is not its largest element", found - exceeds.begin() + 1);
}

/// Rounding seldom leaves the pivot of a singular matrix at exactly zero, and does so on one device but not
/// on the next. So a pivot that is no larger than the rounding of its own terms counts as zero.
template <class T>
void require_sound_pivots(bool is_lu, const T* factors, std::int64_t order, execute::ThreadPool& pool) {
    constexpr auto epsilon = std::numeric_limits<kernels::RealOf<T>>::epsilon();
    std::vector<char> is_lost(order);
    pool.share_out(order, [&](Range indices) {
        for (std::int64_t index = indices.begin; index < indices.end; ++index) {
            long double terms = 0;
            for (std::int64_t inner = 0; inner < index; ++inner) {
                const long double left = pivot_size(factors[inner * order + index]);
                terms += left * (is_lu ? pivot_size(factors[index * order + inner]) : left);
            }
            const long double pivot = pivot_size(factors[index * (order + 1)]);
            is_lost[index] = (is_lu ? pivot : pivot * pivot) <= 2 * epsilon * terms;
        }
    });
    if (const auto found = std::ranges::find(is_lost, true); found != is_lost.end()) {
        throw Breakdown(fmt::format("the matrix is singular in this precision: pivot {}, counting from 1, is "
                                    "lost in rounding",
                                    found - is_lost.begin() + 1));
    }
}

Vector permuted(Vector vector, const std::vector<std::int64_t>& pivots) {
    for (std::size_t row = 0; row < pivots.size(); ++row) {
        std::swap(vector[row], vector[pivots[row] - 1]);
    }
    return vector;
}

} // namespace

Residual::Residual(Factorization factorization, const Plan& plan, const Matrix& matrix,
                   const std::optional<Matrix>& right_sides, execute::ThreadPool& pool)
    : factorization_(factorization), precision_(plan.precision), is_random_(plan.a_file.empty()),
      seed_(plan.seed), tolerance_(tolerance_of(plan, matrix.rows())), matrix_(matrix),
      right_sides_(right_sides), pool_(pool), probe_(make_probe(seed_, matrix.columns())),
      expected_(times(matrix.original_view(), probe_, pool)) {}

Check Residual::check(const Blocking& blocking, const std::int32_t* records) const {
    if (factorization_ == Factorization::qr) {
        Vector got = times(matrix_.result_view(Elements::upper), probe_, pool_);
        const auto fault = apply_reflectors(matrix_.result_view(), records, tolerance_, got);
        Check check = compare_norms(got, expected_, precision_, tolerance_, "the factors' product");
        check.fault = check.fault ? check.fault : fault;
        return check;
    }
    if (auto fault = check_status(lapack_info(blocking, records))) {
        return {.fault = std::move(fault)};
    }
    const std::vector<std::int64_t> pivots =
        factorization_ == Factorization::lu ? lapack_pivots(blocking, records) : std::vector<std::int64_t>();
    for (std::int64_t column = 0; column < std::ssize(pivots); ++column) {
        if (pivots[column] <= column || pivots[column] > blocking.order) {
            return {.fault = fmt::format("the pivot of column {} names no row below it", column + 1)};
        }
    }
    const Check factors = check_factors(pivots);
    return right_sides_ ? worse_of(factors, check_solution(*right_sides_, pivots)) : factors;
}

/// The terms of L U are up to about N / 4 times the size of A's.
bool Residual::is_weak() const {
    const double growth = factorization_ == Factorization::lu ? static_cast<double>(matrix_.rows()) / 4 : 1;
    return tolerance_ * growth > 1;
}

std::optional<std::string> Residual::check_status(std::int64_t info) const {
    // A matrix of our own has factors, so there a breakdown is a wrong result.
    if (info < 0 || (info > 0 && is_random_)) {
        return fmt::format("the panel with column {} was not factored", std::abs(info));
    }
    if (info > 0) {
        throw Breakdown(
            factorization_ == Factorization::lu
                ? fmt::format("the matrix is singular: pivot {}, counting from 1, is zero", info)
                : fmt::format(
                      "the matrix is not positive definite: its leading minor of order {} is not positive",
                      info));
    }
    return std::nullopt;
}

Check Residual::check_factors(const std::vector<std::int64_t>& pivots) const {
    const bool is_lu = factorization_ == Factorization::lu;
    Check check = compare_rows(factors_times(probe_), permuted(expected_, pivots), precision_, tolerance_,
                               "the factors' product");
    kernels::with_number_type(precision_, [&]<class T>(T) {
        const T* const factors = matrix_.result().as<T>();
        if (!check.fault && is_lu) {
            check.fault = check_multipliers(factors, matrix_.rows(), pool_);
        }
        if (!check.fault && !is_random_) {
            require_sound_pivots(is_lu, factors, matrix_.rows(), pool_);
        }
    });
    // The tolerance follows the size of the factors, which may grow until it explains any error.
    if (!check.fault && !is_random_ && check.error > largest_useful_error) {
        throw Breakdown(fmt::format("the factors of this matrix grow too large for partial pivoting: their "
                                    "product has a relative error of {:.2g}",
                                    check.error.value_or(0)));
    }
    return check;
}

/// Rounding is that of the factors' terms. The error is the backward one, which is small however
/// ill-conditioned the matrix is.
Check Residual::check_solution(const Matrix& sides, const std::vector<std::int64_t>& pivots) const {
    const Vector probe = make_probe(seed_, sides.columns());
    const Vector solution = times(sides.result_view(), probe, pool_);
    const Vector expected = permuted(times(sides.original_view(), probe, pool_), pivots);
    Vector got = permuted(times(matrix_.original_view(), solution, pool_), pivots);
    const long double scale = std::max(norm_of_terms(got), norm_of(expected));
    const Vector through_factors = factors_times(solution);
    for (std::size_t row = 0; row < got.size(); ++row) {
        got[row].squares = through_factors[row].squares;
    }
    Check check = compare_rows(got, expected, precision_, 2 * tolerance_, "A times the solution");
    if (check.error) {
        check.error = static_cast<double>(*check.error * norm_of(expected) / scale);
    }
    return check;
}

Vector Residual::factors_times(const Vector& by) const {
    if (factorization_ == Factorization::lu) {
        return times(matrix_.result_view(Elements::unit_lower),
                     times(matrix_.result_view(Elements::upper), by, pool_), pool_);
    }
    const MatrixView lower = matrix_.result_view(Elements::lower);
    return times(lower, adjoint_times(lower, by, pool_), pool_);
}

} // namespace splitpoint::ops::factor
