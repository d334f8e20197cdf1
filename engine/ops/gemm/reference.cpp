#include "engine/ops/gemm/reference.hpp"

#include "engine/ops/common/host_array.hpp"

#include <cmath>
#include <limits>

namespace splitpoint::ops::gemm {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

/// This much of K is gathered at a time, so that strided lines are read once and then stay in a cache.
constexpr std::int64_t gathered_depth = 256;

/// The terms of a smaller element lose digits to underflow in any f64 arithmetic.
constexpr long double least_judged_magnitude = 0x1p-969L;

/// One from each of equal parts of the range, so that no large region escapes.
std::vector<std::int64_t> sampled_lines(std::int64_t lines, const RandomSequence& random) {
    std::vector<std::int64_t> chosen(std::min(lines, Reference::most_lines));
    const std::int64_t parts = std::ssize(chosen);
    for (std::int64_t part = 0; part < parts; ++part) {
        const schedule::Range range{lines * part / parts, lines * (part + 1) / parts};
        chosen[part] = range.begin + static_cast<std::int64_t>(random.bits(part) % range.size());
    }
    return chosen;
}

std::complex<double> stored_element(const kernels::HostMatrix& matrix, Precision precision, std::int64_t row,
                                    std::int64_t column) {
    const std::int64_t first = (row * matrix.stride + column) * element_parts(precision);
    const auto part = [&](std::int64_t at) -> double {
        return real_precision(precision) == Precision::f64 ? reinterpret_cast<const double*>(matrix.data)[at]
                                                           : reinterpret_cast<const float*>(matrix.data)[at];
    };
    return {part(first), is_complex(precision) ? part(first + 1) : 0};
}

struct GatheredTerm {
    double real;
    double imaginary;
    double magnitude;
};

/// Rows of op(A) or columns of op(B), one after the other.
std::vector<GatheredTerm> gathered(const kernels::HostMatrix& matrix, Precision precision,
                                   bool are_stored_rows, bool conjugated, std::span<const std::int64_t> lines,
                                   schedule::Range depth) {
    std::vector<GatheredTerm> terms;
    terms.reserve(lines.size() * depth.size());
    for (const std::int64_t line : lines) {
        for (std::int64_t at = depth.begin; at < depth.end; ++at) {
            const auto value = are_stored_rows ? stored_element(matrix, precision, line, at)
                                               : stored_element(matrix, precision, at, line);
            terms.push_back({value.real(), conjugated ? -value.imag() : value.imag(),
                             is_complex(precision) ? std::abs(value) : std::abs(value.real())});
        }
    }
    return terms;
}

/// Kahan's.
struct CompensatedSum {
    long double total = 0;
    long double excess = 0;

    void add(std::int64_t count, const auto& term) {
        // Locals stay in registers.
        auto [sum, lost] = *this;
        for (std::int64_t at = 0; at < count; ++at) {
            const long double corrected = term(at) - lost;
            const long double next = sum + corrected;
            lost = (next - sum) - corrected;
            sum = next;
        }
        *this = {sum, lost};
    }
};

struct DotProduct {
    CompensatedSum real;
    CompensatedSum imaginary;
    long double magnitude = 0;

    void add(const GatheredTerm* a, const GatheredTerm* b, std::int64_t count, bool has_two_parts) {
        const auto times = [](long double left, long double right) { return left * right; };
        real.add(count, [&](std::int64_t at) {
            return times(a[at].real, b[at].real) - times(a[at].imaginary, b[at].imaginary);
        });
        imaginary.add(has_two_parts ? count : 0, [&](std::int64_t at) {
            return times(a[at].real, b[at].imaginary) + times(a[at].imaginary, b[at].real);
        });
        for (std::int64_t at = 0; at < count; ++at) {
            magnitude += times(a[at].magnitude, b[at].magnitude);
        }
    }
};

} // namespace

Reference::Reference(const kernels::Gemm& product, const kernels::HostOperands& host, std::uint64_t seed,
                     execute::ThreadPool& pool)
    // The streams before these are the operands'.
    : rows_(sampled_lines(product.m, {seed, 3})), columns_(sampled_lines(product.n, {seed, 4})),
      elements_(rows_.size() * columns_.size()) {
    pool.share_out(std::ssize(rows_), [&](schedule::Range rows) { multiply(product, host, rows); });
}

void Reference::multiply(const kernels::Gemm& product, const kernels::HostOperands& host,
                         schedule::Range rows) {
    const std::int64_t width = std::ssize(columns_);
    const auto own_rows = std::span(rows_).subspan(rows.begin, rows.size());
    std::vector<DotProduct> dots(rows.size() * width);
    for (schedule::Range rest{0, product.k}; !rest.empty() && !dots.empty(); rest.begin += gathered_depth) {
        const schedule::Range depth = rest.first(gathered_depth);
        const auto a =
            gathered(host.a, product.precision, !product.transpose_a, product.conjugate_a, own_rows, depth);
        const auto b =
            gathered(host.b, product.precision, product.transpose_b, product.conjugate_b, columns_, depth);
        for (std::int64_t at = 0; at < std::ssize(dots); ++at) {
            dots[at].add(&a[at / width * depth.size()], &b[at % width * depth.size()], depth.size(),
                         is_complex(product.precision));
        }
    }
    const Wide alpha(product.alpha.real, product.alpha.imaginary);
    const Wide beta(product.beta.real, product.beta.imaginary);
    for (std::int64_t at = 0; at < std::ssize(dots); ++at) {
        const Wide start = product.beta == 0
                               ? Wide()
                               : beta * Wide(stored_element(host.c, product.precision, own_rows[at / width],
                                                            columns_[at % width]));
        elements_[rows.begin * width + at] = {alpha * Wide(dots[at].real.total, dots[at].imaginary.total) +
                                                  start,
                                              std::abs(alpha) * dots[at].magnitude + std::abs(start)};
    }
}

SampledErrors Reference::errors_of(const kernels::HostMatrix& result, Precision precision) const {
    constexpr double infinite = std::numeric_limits<double>::infinity();
    long double squared_differences = 0;
    long double squared_values = 0;
    long double squared_magnitudes = 0;
    long double largest = 0;
    for (std::size_t at = 0; at < elements_.size(); ++at) {
        const auto& [value, magnitude] = elements_[at];
        const Wide got =
            stored_element(result, precision, rows_[at / columns_.size()], columns_[at % columns_.size()]);
        const long double difference = std::abs(got - value);
        if (!std::isfinite(difference)) {
            return {infinite, infinite};
        }
        squared_differences += difference * difference;
        squared_values += std::norm(value);
        squared_magnitudes += magnitude * magnitude;
        largest = std::max(largest, difference / std::max(magnitude, least_judged_magnitude));
    }
    // Where everything cancels, the terms are the only scale.
    const long double scale = squared_values > 0 ? squared_values : squared_magnitudes;
    return {static_cast<double>(std::sqrt(squared_differences / (scale > 0 ? scale : 1))),
            static_cast<double>(largest)};
}

} // namespace splitpoint::ops::gemm
