#include "engine/workloads/gemm/verifier.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

namespace splitpoint::workloads::gemm {
namespace {

struct Rounding {
    double summing;  ///< Unit roundoff of the accumulator.
    double narrow;   ///< That of inputs or results which are shorter than the accumulator.
    double smallest; ///< Results below this may be lost altogether.
};

Rounding rounding_of(Precision precision) {
    switch (precision) {
    case Precision::f64:
        return {0x1p-53, 0, 0x1p-1022};
    case Precision::f32:
        return {0x1p-24, 0, 0x1p-126};
    case Precision::tf32:
        return {0x1p-24, 0x1p-10, 0x1p-126};
    case Precision::f16:
        return {0x1p-24, 0x1p-11, 0x1p-24};
    default:
        return {0x1p-24, 0x1p-8, 0x1p-126};
    }
}

/// For one row, from the summed magnitudes of the terms of alpha A B x and of beta C₀ x.
double row_tolerance(const kernels::Gemm& product, Data data, double of_product, double of_start) {
    const auto [summing, narrow, smallest] = rounding_of(product.precision);
    const auto n = static_cast<double>(product.n);
    const auto k = static_cast<double>(product.k);
    if (data == Data::any) {
        return ((k + 16) * summing + 4 * narrow) * (of_product + of_start) + n * k * smallest;
    }
    // Errors of random sign grow as the root of their number. Matrix units truncate their sums, which does
    // not.
    const double coarse = narrow == 0 ? 0 : narrow + k * summing / 8;
    const double summed = 32 * summing * (of_product + of_start * std::sqrt(k));
    return (summed + 16 * coarse * (of_product / std::sqrt(k) + of_start)) / std::sqrt(n) + n * smallest;
}

Projection random_probe(std::int64_t length, std::uint64_t seed) {
    std::mt19937_64 generator(seed);
    std::uniform_real_distribution<double> magnitude(0.5, 1);
    Projection probe;
    for (std::int64_t index = 0; index < length; ++index) {
        probe.magnitudes.push_back(magnitude(generator));
        probe.values.push_back(generator() % 2 == 0 ? probe.magnitudes.back() : -probe.magnitudes.back());
    }
    return probe;
}

} // namespace

Verifier::Verifier(const kernels::Gemm& product, const kernels::HostOperands& host, Data data,
                   std::uint64_t seed, execute::Crew& crew)
    : product_(product), result_(host.c), crew_(crew), probe_(random_probe(product.n, seed)) {
    const Projection inner = project(host.b, product.precision, product.transpose_b, product.k, probe_, crew);
    const Projection outer = project(host.a, product.precision, product.transpose_a, product.m, inner, crew);
    const std::vector<double> zeros(product.m);
    const Projection start = product.beta == 0 ? Projection{zeros, zeros} : project_result();
    for (std::int64_t row = 0; row < product.m; ++row) {
        expected_.push_back(product.alpha * outer.values[row] + product.beta * start.values[row]);
        tolerance_.push_back(row_tolerance(product, data, std::abs(product.alpha) * outer.magnitudes[row],
                                           std::abs(product.beta) * start.magnitudes[row]));
    }
}

Check Verifier::check() const {
    const Projection got = project_result();
    Check check;
    long double squared_difference = 0;
    long double squared_expected = 0;
    for (std::int64_t row = 0; row < product_.m; ++row) {
        const long double difference = std::abs(got.values[row] - expected_[row]);
        if (!std::isfinite(difference)) {
            return {.fault = fmt::format("row {} of the result has an element that was never written or that "
                                         "overflowed this precision",
                                         row)};
        }
        if (difference > tolerance_[row] && !check.fault) {
            check.fault = fmt::format("row {} of the result is off by {:.3g}, where rounding explains {:.3g}",
                                      row, static_cast<double>(difference), tolerance_[row]);
        }
        squared_difference += difference * difference;
        squared_expected += static_cast<long double>(expected_[row]) * expected_[row];
    }
    check.error =
        static_cast<double>(std::sqrt(squared_difference / (squared_expected > 0 ? squared_expected : 1)));
    return check;
}

Projection Verifier::project_result() const {
    return project(result_, product_.precision, false, product_.m, probe_, crew_);
}

} // namespace splitpoint::workloads::gemm
