#pragma once

#include "engine/types/point.hpp"

#include <span>

namespace splitpoint::analysis {

constexpr double usual_confidence = 0.95;
constexpr int fewest_samples_for_interval = 3;

/// 0 for no values.
double median(std::span<const double> values);

/// An interval for the median of positive values. It lies between two of the values, and so assumes nothing
/// of their distribution, wherever there are enough of them (6 at 95%). With fewer it assumes that their
/// logarithms are normal, and is never narrower than their range. Absent under 3 values.
std::optional<Interval> median_interval(std::span<const double> values, double confidence = usual_confidence);

/// The median, its 95% interval and the rate of an execution that does `flops` operations.
Timing summarise(std::span<const double> samples_s, double flops);

/// Whether the interval's half-width is at most this fraction of the median. False without an interval.
bool is_tight(const Timing& timing, double tolerance);

struct Ratio {
    double value = 1;
    std::optional<Interval> interval; ///< Absent unless both sides have one.

    bool operator==(const Ratio&) const = default;
};

/// The ratio of two independent medians, at the confidence of their intervals.
Ratio ratio_of(const Timing& numerator, const Timing& denominator);

} // namespace splitpoint::analysis
