#include "engine/results/charts/ticks.hpp"

#include "engine/results/charts/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace splitpoint::plots {
namespace {

/// Labels show values times this.
double label_factor(const Axis& axis) {
    return axis.sixteenths ? 16 : axis.factor;
}

/// Without an exponent, and without the noise of binary fractions.
std::string number_label(const Axis& axis, double value) {
    std::string text = fmt::format("{:.9g}", value * label_factor(axis));
    double rounded = 0;
    std::from_chars(text.data(), text.data() + text.size(), rounded);
    text.resize(350); // Room for any double.
    const auto written =
        std::to_chars(text.data(), text.data() + text.size(), rounded + 0.0, std::chars_format::fixed);
    return std::string(text.data(), written.ptr) + (axis.sixteenths ? "/16" : axis.suffix);
}

/// The round step that is next above `least`, in the unit of the labels.
double round_step(const Axis& axis, double least) {
    if (axis.sixteenths && least > 0.5) {
        return std::exp2(std::ceil(std::log2(least)));
    }
    const double decade = std::pow(10.0, std::floor(std::log10(least)));
    for (const double lead : {1.0, 2.0, 2.5, 5.0}) {
        // Quarters suit percent, but would give other numbers one more digit.
        if (lead * decade >= least && (lead != 2.5 || decade >= 10)) {
            return lead * decade;
        }
    }
    return 10 * decade;
}

std::vector<double> even_values(const Axis& axis, Range view, double most) {
    const double factor = label_factor(axis);
    std::vector<double> values;
    for (int attempt = 0; attempt < 4 && values.size() < 2; ++attempt, most *= 1.5) {
        const double step = round_step(axis, (view.high - view.low) * factor / most) / factor;
        const double first = std::ceil(view.low / step - 1e-9);
        values.clear();
        for (int index = 0; index < 50 && (first + index) * step <= view.high + step * 1e-9; ++index) {
            values.push_back((first + index) * step);
        }
    }
    return values;
}

/// The roundest first, as those that come later may find no room.
std::vector<double> stretched_values(const Axis& axis, double end) {
    const std::vector<double> rests =
        axis.sixteenths ? std::vector<double>{0, 16, 1, 0.1, 0.01, 4, 8, 2, 0.5, 0.2, 0.05, 0.02}
                        : std::vector<double>{0, 100, 1, 10, 0.1, 0.01, 50, 5, 0.5, 25, 2, 0.2, 0.05, 0.02};
    std::vector<double> values;
    values.reserve(rests.size());
    for (const double rest : rests) {
        values.push_back(std::abs(end - rest / label_factor(axis)));
    }
    return values;
}

std::vector<double> number_values(const Axis& axis, Range view, double length, bool upright) {
    if (axis.log) {
        if (auto round = log_ticks(view, std::max(3, static_cast<int>(length / (upright ? 24 : 60))));
            !round.empty()) {
            return round;
        }
    }
    if (axis.stretch) {
        std::vector<double> values = stretched_values(axis, axis.stretch->end);
        std::erase_if(values, [&](double value) { return value < view.low || value > view.high; });
        if (values.size() >= 3) {
            return values;
        }
    }
    return even_values(axis, view, std::clamp(length / (upright ? 32 : 56), 2.0, 11.0));
}

} // namespace

std::vector<Tick> ticks_of(const Axis& axis, Range view, double length, bool upright, const TextSize& text) {
    std::vector<Tick> ticks;
    std::array<std::vector<Range>, 3> taken;
    const auto add = [&](Tick tick, std::size_t lines, double gap) {
        const double fraction = fraction_of(axis, view, tick.value);
        const double extent = upright ? text.height : text.width(tick.label) + gap;
        const Range room{fraction * length - extent / 2, fraction * length + extent / 2};
        const auto touches = [&](Range other) { return other.low < room.high && room.low < other.high; };
        for (std::size_t line = 0; line < lines && fraction > -1e-9 && fraction < 1 + 1e-9; ++line) {
            if (std::ranges::none_of(taken.at(line), touches)) {
                taken.at(line).push_back(room);
                tick.label.insert(0, line, '\n');
                ticks.push_back(std::move(tick));
                return;
            }
        }
    };
    if (axis.numbers) {
        const Range part = axis.numbered.value_or(view);
        const double slack = (view.high - view.low) * 1e-9;
        for (const double value : number_values(axis, view, length, upright)) {
            if (value >= part.low - slack && value <= part.high + slack) {
                add({value, number_label(axis, value)}, 1, 8);
            }
        }
    }
    for (const Tick& tick : axis.ticks) {
        add(tick, axis.numbers && !upright ? taken.size() : 1, axis.numbers ? 3 : 8);
    }
    std::ranges::sort(ticks, {}, &Tick::value);
    return ticks;
}

} // namespace splitpoint::plots
