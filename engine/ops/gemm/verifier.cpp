#include "engine/ops/gemm/verifier.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

namespace splitpoint::ops::gemm {
namespace {

struct Rounding {
    double summing;  ///< Unit roundoff of the accumulator.
    double narrow;   ///< That of inputs or results which are shorter than the accumulator.
    double smallest; ///< Results below this may be lost altogether.
};

Rounding rounding_of(Precision precision) {
    switch (precision) {
    case Precision::f64:
    case Precision::c128:
        return {0x1p-53, 0, 0x1p-1022};
    case Precision::f32:
    case Precision::c64:
        return {0x1p-24, 0, 0x1p-126};
    case Precision::tf32:
        return {0x1p-24, 0x1p-10, 0x1p-126};
    case Precision::f16:
        return {0x1p-24, 0x1p-11, 0x1p-24};
    case Precision::bf16:
        return {0x1p-24, 0x1p-8, 0x1p-126};
    case Precision::i32:
    case Precision::i8:
        break;
    }
    return {}; // Integers are exact.
}

/// Errors of a row's elements meet the random signs of x, so their sum stays within this many times their
/// 2-norm.
constexpr double deviations = 6;

/// For one row, from the 2-norms of its parts of |alpha| |A| |B| and of |beta| |C₀|.
double row_tolerance(const kernels::Gemm& product, Data data, double of_product, double of_start) {
    const auto [summing, narrow, smallest] = rounding_of(product.precision);
    const int parts = element_parts(product.precision);
    const auto k = static_cast<double>(product.k * parts);
    const double lost = static_cast<double>(product.n * parts) * smallest;
    if (data == Data::any) {
        // Only TF32 shortens its inputs. The rounding of a 16-bit result is added when that is known.
        const double inputs = product.precision == Precision::tf32 ? 2 * narrow : 0;
        return deviations * ((k + 16) * summing + inputs) * (of_product + of_start) + k * lost;
    }
    // Errors of random sign grow as the root of their number. Matrix units truncate their sums, which does
    // not.
    const double coarse = narrow == 0 ? 0 : narrow + k * summing / 8;
    return 4 * deviations * summing * (of_product + of_start * std::sqrt(k)) +
           2 * deviations * coarse * (of_product / std::sqrt(k) + of_start) + lost;
}

Projection random_probe(std::int64_t length, std::uint64_t seed) {
    std::mt19937_64 generator(seed);
    std::uniform_real_distribution<double> magnitude(0.5, 1);
    Projection probe;
    probe.values.reserve(length);
    probe.magnitudes.reserve(length);
    for (std::int64_t index = 0; index < length; ++index) {
        probe.magnitudes.push_back(magnitude(generator));
        probe.values.push_back(generator() % 2 == 0 ? probe.magnitudes.back() : -probe.magnitudes.back());
    }
    return probe;
}

/// Complex vectors hold each element's real part and then its imaginary part. This one is `factor` times
/// `vector`.
Projection scaled(Projection vector, kernels::Scalar factor) {
    const Projection given = factor.imaginary != 0 ? vector : Projection{};
    for (std::size_t at = 0; at < vector.values.size(); ++at) {
        vector.values[at] *= factor.real;
        vector.magnitudes[at] *= std::abs(factor.real);
        if (factor.imaginary != 0) {
            vector.values[at] += (at % 2 == 0 ? -factor.imaginary : factor.imaginary) * given.values[at ^ 1];
            vector.magnitudes[at] += std::abs(factor.imaginary) * given.magnitudes[at ^ 1];
        }
    }
    return vector;
}

/// The real (0) or the imaginary (1) parts of a complex vector.
Projection part_of(const Projection& vector, std::size_t part) {
    Projection parts;
    for (std::size_t at = part; at < vector.values.size(); at += 2) {
        parts.values.push_back(vector.values[at]);
        parts.magnitudes.push_back(vector.magnitudes[at]);
    }
    return parts;
}

Projection conjugate_of(Projection vector) {
    for (std::size_t at = 1; at < vector.values.size(); at += 2) {
        vector.values[at] = -vector.values[at];
    }
    return vector;
}

/// As `project`, in any precision. A complex matrix is read twice, as a real one with twice the columns.
Projection project_any(kernels::HostMatrix matrix, Precision precision, bool transposed, bool conjugated,
                       std::int64_t rows, const Projection& by, Combined combined,
                       execute::ThreadPool& pool) {
    const auto real_product = [&](std::int64_t length, const Projection& vector) {
        return project({matrix.data, matrix.stride * element_parts(precision)}, real_precision(precision),
                       transposed, length, vector, combined, pool);
    };
    if (!is_complex(precision)) {
        return real_product(rows, by);
    }
    if (transposed) {
        // M x = M Re(x) + i M Im(x), and with a real vector the conjugate of M gives the conjugate result.
        const auto times_part = [&](std::size_t part) {
            Projection product = real_product(2 * rows, part_of(by, part));
            return conjugated ? conjugate_of(std::move(product)) : product;
        };
        Projection out = times_part(0);
        const Projection rest = scaled(times_part(1), {0, 1});
        for (std::int64_t at = 0; at < 2 * rows; ++at) {
            out.values[at] += rest.values[at];
            out.magnitudes[at] += rest.magnitudes[at];
        }
        return out;
    }
    // Summed over both parts of each element, a row times conj(x) is Re(M x), and times i conj(x) is Im(M x).
    const Projection real = real_product(rows, conjugate_of(by));
    const Projection imaginary = real_product(rows, scaled(conjugate_of(by), {0, 1}));
    Projection out;
    for (std::int64_t row = 0; row < rows; ++row) {
        out.values.insert(out.values.end(), {real.values[row], imaginary.values[row]});
        out.magnitudes.insert(out.magnitudes.end(), {real.magnitudes[row], imaginary.magnitudes[row]});
    }
    return out;
}

} // namespace

Verifier::Verifier(const kernels::Gemm& product, const kernels::HostOperands& host, Data data,
                   std::uint64_t seed, execute::ThreadPool& pool)
    : product_(product), data_(data), result_(host.c), pool_(pool),
      probe_(random_probe(product.n * element_parts(product.precision), seed)) {
    const Projection inner = project_any(host.b, product.precision, product.transpose_b, product.conjugate_b,
                                         product.k, probe_, Combined::norm, pool);
    Projection outer = scaled(project_any(host.a, product.precision, product.transpose_a, product.conjugate_a,
                                          product.m, inner, Combined::sum, pool),
                              product.alpha);
    expected_ = std::move(outer.values);
    tolerance_ = magnitudes_ = std::move(outer.magnitudes);
    const bool has_start = product.beta != 0;
    const Projection start = has_start ? scaled(project_result(), product.beta) : Projection{};
    for (std::size_t at = 0; at < expected_.size(); ++at) {
        expected_[at] += has_start ? start.values[at] : 0;
        tolerance_[at] = row_tolerance(product, data, tolerance_[at], has_start ? start.magnitudes[at] : 0);
    }
}

bool Verifier::is_weak() const {
    const auto is_lost = [](double expected, double tolerance) { return std::abs(expected) <= tolerance; };
    return std::ranges::equal(expected_, tolerance_, is_lost) &&
           std::ranges::any_of(expected_, [](double expected) { return expected != 0; });
}

Check Verifier::check(double accuracy) const {
    const Projection got = project_result();
    const double result_rounding =
        data_ == Data::any ? deviations * rounding_of(product_.precision).narrow : 0;
    // On random data, emulation's errors are far below their bound, as they cancel too.
    const double allowed =
        deviations * accuracy / (data_ == Data::any ? 1 : std::sqrt(static_cast<double>(product_.k)));
    Check check;
    long double squared_difference = 0;
    long double squared_expected = 0;
    for (std::size_t at = 0; at < expected_.size(); ++at) {
        const std::size_t row = at / element_parts(product_.precision);
        const long double difference = std::abs(got.values[at] - expected_[at]);
        if (!std::isfinite(difference)) {
            return {.fault = fmt::format("row {} of the result has an element that was never written or that "
                                         "overflowed this precision",
                                         row)};
        }
        const double tolerance = tolerance_[at] + result_rounding * got.magnitudes[at] +
                                 (allowed > 0 ? allowed * magnitudes_[at] : 0);
        if (difference > tolerance && !check.fault) {
            check.fault = fmt::format("row {} of the result is off by {:.3g}, where rounding explains {:.3g}",
                                      row, static_cast<double>(difference), tolerance);
        }
        squared_difference += difference * difference;
        squared_expected += static_cast<long double>(expected_[at]) * expected_[at];
    }
    check.error =
        static_cast<double>(std::sqrt(squared_difference / (squared_expected > 0 ? squared_expected : 1)));
    return check;
}

Projection Verifier::project_result() const {
    return project_any(result_, product_.precision, false, false, product_.m, probe_, Combined::norm, pool_);
}

} // namespace splitpoint::ops::gemm
