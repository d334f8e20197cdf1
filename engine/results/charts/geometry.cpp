#include "engine/results/charts/geometry.hpp"

#include "engine/results/charts/panels.hpp"

#include <algorithm>
#include <cmath>

namespace splitpoint::plots {
namespace {

Range fitted(const Axis& axis, std::vector<double> values, double margin) {
    if (axis.range) {
        return *axis.range;
    }
    std::erase_if(values, [&](double value) { return !std::isfinite(value) || (axis.log && value <= 0); });
    if (values.empty()) {
        return axis.log ? Range{1, 10} : Range{0, 1};
    }
    const auto [low, high] = std::ranges::minmax(values);
    if (axis.log) {
        const double room = std::max(std::pow(high / low, margin), low == high ? 1.5 : 1.0);
        return {low / room, high * room};
    }
    if (low == 0 && high == 0) {
        return {-margin, 1 + margin};
    }
    const double from = scaled(axis, low);
    const double to = scaled(axis, high);
    const double room = low == high ? std::abs(low) * 0.2 : (to - from) * margin;
    return {unscaled(axis, from - room), unscaled(axis, to + room)};
}

Range fit_y_of(const Chart& chart, std::span<const Chart> panels) {
    const Range across = chart.x.range.value_or(Range{-HUGE_VAL, HUGE_VAL});
    std::vector<double> values;
    std::vector<double> ends;
    std::vector<double> predicted;
    for (const Chart& panel : panels) {
        for (const Series& series : panel.series) {
            // Far from the shares that were worth measuring, a prediction is many times their time.
            const bool may_run_off = chart.x.stretch && series.role == Role::predicted;
            for (const Sample& sample : series.samples) {
                if (!sample.y || sample.x < across.low || sample.x > across.high) {
                    continue;
                }
                (may_run_off ? predicted : values).push_back(*sample.y);
                if (sample.interval) {
                    ends.insert(ends.end(), {sample.interval->low, sample.interval->high});
                }
            }
            for (const double edge : {across.low, across.high}) {
                if (const auto y = value_at(series, edge); y && series.style.line != Line::none) {
                    (may_run_off ? predicted : ends).push_back(*y);
                }
            }
        }
        for (const Box& box : panel.boxes) {
            values.insert(values.end(), {box.y.low, box.y.high});
        }
    }
    if (values.empty()) {
        values = predicted.empty() ? ends : predicted;
    }
    // An interval from a few noisy samples may run off the chart, but must not flatten the curves.
    const Range reach = fitted(chart.y, values, 0.25);
    const Range near = fitted(chart.y, values, 0.05);
    for (const double value : predicted) {
        values.push_back(std::clamp(value, near.low, near.high));
    }
    for (const double end : ends) {
        values.push_back(std::clamp(end, reach.low, reach.high));
    }
    return fitted(chart.y, std::move(values), 0.07);
}

} // namespace

double scaled(const Axis& axis, double value) {
    if (axis.log) {
        return value > 0 ? std::log10(value) : NAN;
    }
    // Outside the shares, where baselines stand in columns, a stretched axis is even.
    if (!axis.stretch || value <= 0 || value >= 1) {
        return value;
    }
    const auto [end, finest] = *axis.stretch;
    return std::abs(end - std::log1p(std::abs(end - value) / finest) / std::log1p(1 / finest));
}

double unscaled(const Axis& axis, double place) {
    if (axis.log) {
        return std::pow(10.0, place);
    }
    if (!axis.stretch || place <= 0 || place >= 1) {
        return place;
    }
    const auto [end, finest] = *axis.stretch;
    return std::abs(end - finest * std::expm1(std::abs(end - place) * std::log1p(1 / finest)));
}

double fraction_of(const Axis& axis, Range range, double value) {
    const double low = scaled(axis, range.low);
    return (scaled(axis, value) - low) / (scaled(axis, range.high) - low);
}

double value_at_fraction(const Axis& axis, Range range, double fraction) {
    return unscaled(axis, std::lerp(scaled(axis, range.low), scaled(axis, range.high), fraction));
}

Range fit_x(const Chart& chart) {
    std::vector<double> values;
    for (const Chart& panel : panels_of(chart)) {
        for (const Series& series : panel.series) {
            for (const Sample& sample : series.samples) {
                values.push_back(sample.x);
            }
        }
        for (const Box& box : panel.boxes) {
            values.insert(values.end(), {box.x.low, box.x.high});
        }
    }
    return fitted(chart.x, std::move(values), 0.04);
}

Range fit_y(const Chart& chart) {
    return fit_y_of(chart, panels_of(chart));
}

Range fit_y(const Chart& chart, const Chart& panel) {
    return fit_y_of(chart, {&panel, 1});
}

Chart near_best(const Chart& chart) {
    Chart near{.x = {.log = chart.x.log, .stretch = chart.x.stretch}, .y = {.log = chart.y.log}};
    const auto cost = [&](const Sample& sample) {
        return !sample.y ? INFINITY : chart.metric == Metric::gflops ? 1 / *sample.y : *sample.y;
    };
    for (const Chart& panel : panels_of(chart)) {
        for (const Series& series : panel.series) {
            const std::vector<Sample>& all = series.samples;
            if (!series.shape || series.role == Role::predicted || all.empty()) {
                continue;
            }
            const auto best = std::ranges::min_element(all, {}, cost);
            if (!best->y) {
                continue;
            }
            std::vector<Sample>& kept = near.series.emplace_back().samples;
            std::ranges::copy_if(all, std::back_inserter(kept),
                                 [&](const Sample& sample) { return cost(sample) <= 1.25 * cost(*best); });
            if (kept.size() == 1) {
                kept.assign(best == all.begin() ? best : best - 1,
                            best + 1 == all.end() ? all.end() : best + 2);
            }
        }
    }
    return near;
}

bool is_showable(Range range, bool log) {
    const double width = range.high - range.low;
    return width > std::abs(range.high) * 1e-6 && width < 1e15 && (!log || range.low > 1e-30);
}

Range zoomed(Range range, double centre, double factor, const Axis& axis) {
    const auto end = [&](double value) {
        return unscaled(axis, std::lerp(scaled(axis, centre), scaled(axis, value), factor));
    };
    const Range result{end(range.low), end(range.high)};
    return is_showable(result, axis.log) ? result : range;
}

Range panned(Range range, double from, double to, const Axis& axis) {
    const auto end = [&](double value) {
        return unscaled(axis, scaled(axis, value) + scaled(axis, from) - scaled(axis, to));
    };
    const Range result{end(range.low), end(range.high)};
    return is_showable(result, axis.log) ? result : range;
}

std::vector<double> log_ticks(Range range, int most) {
    const double decades = std::log10(range.high / range.low);
    if (!(decades >= 0.8)) {
        return {};
    }
    std::vector<double> leads{1};
    if (decades * 3 <= most || decades < 1.5) {
        leads = {1, 2, 5};
    } else if (decades * 2 <= most) {
        leads = {1, 3};
    }
    const int stride = std::max(1, static_cast<int>(std::ceil(decades / most)));
    std::vector<double> ticks;
    for (int power = static_cast<int>(std::floor(std::log10(range.low))); std::pow(10.0, power) <= range.high;
         ++power) {
        for (const double lead : leads) {
            const double value = lead * std::pow(10.0, power);
            if (power % stride == 0 && value >= range.low && value <= range.high) {
                ticks.push_back(value);
            }
        }
    }
    return ticks;
}

std::optional<double> value_at(const Series& series, double x) {
    const auto after = std::ranges::lower_bound(series.samples, x, {}, &Sample::x);
    if (after == series.samples.end()) {
        return std::nullopt;
    }
    if (after->x == x) {
        return after->y;
    }
    if (after == series.samples.begin()) {
        return std::nullopt;
    }
    const Sample& before = *std::prev(after);
    if (!before.y || !after->y) {
        return std::nullopt;
    }
    return std::lerp(*before.y, *after->y, (x - before.x) / (after->x - before.x));
}

std::optional<Hit> hit_at(const Chart& chart, Pixel mouse, const ToPixel& to_pixel) {
    std::optional<Hit> hit;
    double nearest = 12;
    for (const Series& series : chart.series) {
        for (const Sample& sample : series.samples) {
            if (!sample.y || sample.tip.empty()) {
                continue;
            }
            const Pixel pixel = to_pixel(sample.x, *sample.y);
            const double distance = std::hypot(pixel.x - mouse.x, pixel.y - mouse.y);
            if (distance <= nearest) {
                nearest = distance;
                hit = Hit{sample.tip, sample.point, pixel};
            }
        }
    }
    for (auto box = chart.boxes.rbegin(); !hit && box != chart.boxes.rend(); ++box) {
        const Pixel low = to_pixel(box->x.low, box->y.low);
        const Pixel high = to_pixel(box->x.high, box->y.high);
        if (mouse.x >= low.x - 0.5 && mouse.x <= high.x + 0.5 && mouse.y <= low.y && mouse.y >= high.y) {
            hit = Hit{box->tip, box->point, std::nullopt};
        }
    }
    return hit;
}

std::optional<Reading> reading_at(const Chart& chart, double x, double mouse_y, const ToPixel& to_pixel) {
    std::optional<Reading> nearest;
    for (const Series& series : chart.series) {
        const auto y = value_at(series, x);
        if (!series.shape || !y) {
            continue;
        }
        const double away = std::abs(to_pixel(x, *y).y - mouse_y);
        if (!nearest || away < nearest->pixels_away) {
            nearest = Reading{*series.shape, *y, false, away};
        }
    }
    for (const Series& series : chart.series) {
        const auto y = value_at(series, x);
        if (nearest && y && series.role == Role::predicted && series.shape == nearest->shape) {
            nearest->y = *y;
            nearest->predicted = true;
        }
    }
    return nearest;
}

} // namespace splitpoint::plots
