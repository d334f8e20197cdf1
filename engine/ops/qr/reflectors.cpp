#include "engine/ops/factor/residual.hpp"
#include "kernels/api/numbers.hpp"

#include <fmt/core.h>

namespace splitpoint::ops::factor {
namespace {

/// Applies I - tau v v', where v is a one followed by `below`. Returns the square of v's norm.
template <class T>
long double reflect(std::span<const T> below, T tau, Terms* vector) {
    using Wide = std::conditional_t<kernels::is_real_number<T>, long double, std::complex<long double>>;
    const auto wide = [](const auto& value) {
        if constexpr (kernels::is_real_number<T>) {
            return Wide(std::real(value));
        } else {
            return Wide(value);
        }
    };
    // The conjugate of v' x, which needs no conjugate of a real v.
    Wide product = wide(std::conj(vector[0].sum));
    long double square = 1;
    for (std::size_t row = 0; row < below.size(); ++row) {
        product += wide(below[row]) * wide(std::conj(vector[row + 1].sum));
        square += std::norm(wide(below[row]));
    }
    const Wide factor = wide(tau) * wide(std::conj(product));
    vector[0].sum -= factor;
    for (std::size_t row = 0; row < below.size(); ++row) {
        vector[row + 1].sum -= factor * wide(below[row]);
    }
    return square;
}

} // namespace

std::optional<std::string> apply_reflectors(const MatrixView& factors, const void* taus, double tolerance,
                                            Vector& vector) {
    std::optional<std::string> fault;
    kernels::with_number_type(factors.precision, [&]<class T>(T) {
        for (std::int64_t column = std::min(factors.rows, factors.columns) - 1; column >= 0; --column) {
            const T* const top = reinterpret_cast<const T*>(factors.data) + column * factors.rows;
            const T tau = static_cast<const T*>(taus)[column];
            const long double square =
                reflect<T>({top + column + 1, top + factors.rows}, tau, &vector[column]);
            if (!(std::abs(std::norm(tau) * square - 2 * std::real(tau)) <= 4 * tolerance)) {
                fault = fmt::format("the reflector of column {} changes lengths", column + 1);
            }
        }
    });
    return fault;
}

} // namespace splitpoint::ops::factor
