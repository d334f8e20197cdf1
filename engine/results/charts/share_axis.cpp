#include "engine/results/charts/share_axis.hpp"

#include "engine/results/charts/panels.hpp"

#include <algorithm>
#include <cmath>

namespace splitpoint::plots {
namespace {

/// Shares that are nearer than this to an end share a few pixels on an even axis.
constexpr double crowded_part = 0.05;

std::vector<std::vector<double>> measured_shares(const Chart& chart, bool vertical) {
    std::vector<std::vector<double>> curves;
    for (const Chart& panel : panels_of(chart)) {
        for (const Series& series : panel.series) {
            if (series.role != Role::measured && series.role != Role::imported) {
                continue;
            }
            std::vector<double>& shares = curves.emplace_back();
            for (const Sample& sample : series.samples) {
                if (const double share = vertical ? sample.y.value_or(-1) : sample.x;
                    sample.y && share >= 0 && share <= 1) {
                    shares.push_back(share);
                }
                if (vertical && sample.interval) {
                    shares.push_back(sample.interval->low == sample.y ? sample.interval->high
                                                                      : sample.interval->low);
                }
            }
        }
    }
    return curves;
}

/// A prediction is straight between its samples on an even axis, which is a bend on a stretched one.
void bend(Series& series, const Axis& axis) {
    constexpr int steps = 64;
    std::vector<Sample> added;
    for (int step = 1; step < steps; ++step) {
        const double x = unscaled(axis, 1.0 * step / steps);
        if (const auto y = value_at(series, x)) {
            added.push_back({.x = x, .y = y});
        }
    }
    series.samples.insert(series.samples.end(), added.begin(), added.end());
    std::ranges::stable_sort(series.samples, {}, &Sample::x);
}

void end_with_the_shares(Chart& chart, double end) {
    // Even a single share keeps the last percent in view.
    double farthest = 0.01;
    for (const std::vector<double>& shares : measured_shares(chart, false)) {
        for (const double share : shares) {
            farthest = std::max(farthest, std::abs(end - share));
        }
    }
    Range range = fit_x(chart);
    const double place = scaled(chart.x, std::abs(end - farthest));
    if (end == 1) {
        range.low = std::max(range.low, unscaled(chart.x, place - 0.03));
    } else if (chart.x.ticks.empty()) {
        range.high = std::min(range.high, unscaled(chart.x, place + 0.03));
    }
    chart.x.range = range;
}

} // namespace

bool shows_shares(const Axis& axis) {
    return axis.factor == 100 && axis.numbered == Range{0, 1};
}

std::optional<Stretch> stretch_for(const std::vector<std::vector<double>>& curves, ShareAxis wish) {
    std::optional<Stretch> best;
    std::ptrdiff_t most = wish == ShareAxis::stretched ? -1 : 0;
    for (const double end : {1.0, 0.0}) {
        const auto is_crowded = [end](double share) {
            return share != end && std::abs(end - share) < crowded_part - 1e-9;
        };
        std::ptrdiff_t crowded = 0;
        double nearest = 0.01;
        for (const std::vector<double>& shares : curves) {
            // A fine sweep has points near the end too, but no more than anywhere else.
            const auto count = std::ranges::count_if(shares, is_crowded);
            crowded += count >= 2 && 4 * count >= std::ssize(shares) ? count : 0;
            for (const double share : shares) {
                nearest = is_crowded(share) ? std::min(nearest, std::abs(end - share)) : nearest;
            }
        }
        if (crowded > most && wish != ShareAxis::even) {
            most = crowded;
            // A power of ten, so that the axis seldom changes while a run grows.
            best = Stretch{end, std::pow(10.0, std::round(std::log10(std::max(nearest, 1e-4))))};
        }
    }
    return best;
}

void choose_stretch(Chart& chart, ShareAxis wish) {
    // A stretch closes in on the measured points, and another machine's optimum may lie far from them.
    const auto is_predicted_best = [](const Series& series) {
        return series.role == Role::predicted && series.style.marker == Marker::ring;
    };
    if (wish == ShareAxis::automatic && std::ranges::any_of(chart.series, is_predicted_best)) {
        return;
    }
    for (const bool vertical : {false, true}) {
        Axis& axis = vertical ? chart.y : chart.x;
        if (!shows_shares(axis) || (axis.stretch && wish != ShareAxis::even)) {
            continue;
        }
        // An axis that already shows only the last shares needs no help.
        const Range range = vertical ? fit_y(chart) : fit_x(chart);
        if (wish != ShareAxis::automatic || range.high - range.low > 0.3) {
            axis.stretch = stretch_for(measured_shares(chart, vertical), wish);
        }
    }
}

void follow_stretch(Chart& chart) {
    for (Axis* axis : {&chart.x, &chart.y}) {
        if (axis->stretch) {
            axis->title += " (stretched axis)";
        }
    }
    if (!chart.x.stretch || chart.colour) {
        return;
    }
    end_with_the_shares(chart, chart.x.stretch->end);
    for (Chart& panel : panels_of(chart)) {
        for (Series& series : panel.series) {
            if (series.role == Role::predicted && series.style.line != Line::none) {
                bend(series, chart.x);
            }
        }
    }
}

} // namespace splitpoint::plots
