#include "app/window/hardware/describe.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/results/charts/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace splitpoint::hardware {
namespace {

constexpr int emulated_colour = 2;

const char* range_label(int colour) {
    return colour == emulated_colour ? "emulation's range" : "the data sheet's range";
}

std::string emulated_label(const whatif::EmulatedForecast& emulated) {
    return emulated.is_runnable ? "emulated, predicted" : "emulated, in theory";
}

void add_forecast(plots::Chart& chart, const whatif::Forecast& forecast, const std::string& label,
                  int colour) {
    const auto sample_of = [&](const Prediction& each) {
        return plots::Sample{.x = each.share,
                             .y = each.seconds,
                             .tip = fmt::format("{}\n{} at {}", label, time_text(forecast, each.share),
                                                format_share(each.share))};
    };
    plots::Series series{plots::Role::predicted, {colour, plots::Line::dotted, plots::Marker::none}};
    std::ranges::transform(forecast.curve, std::back_inserter(series.samples), sample_of);
    plots::add_key(chart, label, series.style);
    chart.series.push_back(std::move(series));
    for (const auto* end : {&forecast.fast, &forecast.slow}) {
        if (*end && forecast.slow) {
            plots::Series edge{plots::Role::predicted, {colour, plots::Line::dashed, plots::Marker::none}};
            if ((*end)->curve.size() == 1) {
                edge.style.marker = plots::Marker::plus; // One share makes no line.
            }
            std::ranges::transform((*end)->curve, std::back_inserter(edge.samples), sample_of);
            plots::add_key(chart, range_label(colour), edge.style);
            chart.series.push_back(std::move(edge));
        }
    }
    if (forecast.best) {
        chart.series.push_back({plots::Role::predicted,
                                {colour, plots::Line::none, plots::Marker::ring},
                                {sample_of(*forecast.best)}});
    }
}

/// Under the native optimum the CPU is the limit, so that both methods have the same curve.
whatif::Forecast beyond_native(whatif::Forecast emulated, const whatif::Forecast& native) {
    const Prediction slowest = emulated.slow ? emulated.slow->best : emulated.best.value_or(Prediction());
    const double from = std::min(slowest.share, native.best.value_or(Prediction()).share) - 0.02;
    const auto is_shared = [&](const Prediction& each) { return each.share < from; };
    std::erase_if(emulated.curve, is_shared);
    for (std::optional<whatif::Extreme>* end : {&emulated.fast, &emulated.slow}) {
        if (*end) {
            std::erase_if((*end)->curve, is_shared);
        }
    }
    return emulated;
}

void add_measured(plots::Chart& chart, const std::vector<Prediction>& points, const std::string& label,
                  int colour) {
    plots::Series series{.style = {colour, plots::Line::none}};
    for (const auto& [share, seconds] : points) {
        series.samples.push_back(
            {.x = share,
             .y = seconds,
             .tip = fmt::format("{}\n{} at {}", label, format_seconds(seconds), format_share(share))});
    }
    if (!points.empty()) {
        chart.legend.insert(chart.legend.begin(), {label, series.style});
        chart.series.push_back(std::move(series));
    }
}

/// A card's rate against the size, between the ends of its range.
class RateCurve {
public:
    explicit RateCurve(int colour)
        : middle_{plots::Role::predicted, {colour, plots::Line::dotted, plots::Marker::circle, true}} {
        edges_.fill({plots::Role::predicted, {colour, plots::Line::dashed, plots::Marker::none}});
    }

    /// False if the size does not fit.
    bool add(const whatif::Forecast& predicted, double gflop, const char* method) {
        const std::optional<Interval> range = range_at(predicted, 1);
        if (!range) {
            return false;
        }
        const auto x = static_cast<double>(predicted.shape.m);
        const std::string tip =
            fmt::format("size {}{}\n{}", format_shape(predicted.shape), method, time_text(predicted, 1));
        middle_.samples.push_back(
            {.x = x, .y = gflop / seconds_at(predicted, 1).value_or(range->low), .tip = tip});
        if (predicted.slow) {
            edges_[0].samples.push_back({.x = x, .y = gflop / range->low, .tip = tip});
            edges_[1].samples.push_back({.x = x, .y = gflop / range->high, .tip = tip});
        }
        return true;
    }

    bool has_range() const { return !edges_[0].samples.empty(); }

    void draw(plots::Chart& chart, const std::string& label) const {
        if (!middle_.samples.empty()) {
            plots::add_key(chart, label, middle_.style);
            chart.series.push_back(middle_);
        }
        if (has_range()) {
            plots::add_key(chart, range_label(middle_.style.colour), edges_[0].style);
            chart.series.insert(chart.series.end(), edges_.begin(), edges_.end());
        }
    }

private:
    plots::Series middle_;
    std::array<plots::Series, 2> edges_;
};

/// Beside a strong GPU, all that a change moves lies in the last few percent of the share.
void focus(plots::Chart& chart, const whatif::Forecast& stored, const whatif::Forecast& changed) {
    if (!stored.best || !changed.best) {
        return;
    }
    const double rest = 1 - std::min(stored.best->share, changed.best->share);
    const double slowest_s = std::max(stored.best->seconds, changed.best->seconds);
    for (const double from : {0.9, 0.75}) {
        if (rest < (1 - from) / 2 && seconds_at(stored, from) > 2 * slowest_s &&
            seconds_at(changed, from) > 2 * changed.best->seconds) {
            for (plots::Series& series : chart.series) {
                std::erase_if(series.samples,
                              [&](const plots::Sample& each) { return each.x < from - 1e-9; });
            }
            chart.x.range = plots::Range{from - 0.03 * (1 - from), 1 + 0.03 * (1 - from)};
            plots::add_remark(chart, fmt::format("Shares under {} are slower still.", format_share(from)));
            return;
        }
    }
}

} // namespace

plots::Chart describe_forecast(const whatif::MeasuredMachine& machine, const whatif::Changes& changes,
                               const whatif::Forecast& stored, const whatif::Forecast& changed,
                               const std::optional<whatif::EmulatedForecast>& emulated) {
    const bool is_changed = changes != whatif::Changes();
    plots::Chart chart{
        .title = fmt::format("Predicted split at size {} — {}", format_shape(changed.shape),
                             is_changed ? "with " + describe(changes) : "unchanged"),
        .subtitle = fmt::format("{}, from the machine of run {}. Dotted curves are predicted, not measured.",
                                format_problem(machine.plan), machine.run),
        .x = {.title = changes.cards > 1 ? "Share of the work on the GPUs" : "Share of the work on the GPU",
              .factor = 100,
              .suffix = "%",
              .range = plots::Range{-0.03, 1.03},
              .numbered = plots::Range{0, 1}}};
    add_forecast(chart, stored, "stored, predicted", 0);
    if (is_changed) {
        add_forecast(chart, changed,
                     changed.fast && !changed.slow ? "changed, at best" : "changed, predicted", 1);
    }
    if (emulated && emulated->forecast) {
        add_forecast(chart, beyond_native(*emulated->forecast, changed), emulated_label(*emulated),
                     emulated_colour);
    }
    plots::add_key(chart, "predicted best", {plots::ink_colour, plots::Line::none, plots::Marker::ring});
    for (const whatif::Anchor& anchor : machine.anchors) {
        if (anchor.sized.shape == changed.shape) {
            add_measured(chart, anchor.emulated_measured, "stored, emulated, measured", emulated_colour);
            add_measured(chart, anchor.measured, "stored, measured", 0);
        }
    }
    focus(chart, stored, changed);
    chart.y = plots::metric_axis(plots::Metric::time, plots::Scale::automatic, plots::drawn_range(chart));
    return chart;
}

plots::Chart describe_card_alone(const whatif::MeasuredMachine& machine, const whatif::Changes& changes,
                                 const Shape& shape) {
    plots::Chart chart{.title = "Predicted rate — " + describe(changes),
                       .subtitle = format_problem(machine.plan) + ", on the GPU alone. Nothing was measured.",
                       .x = {.title = "Size (its first dimension)", .log = true, .numbers = false},
                       .y = {.title = "Rate (TFLOP/s)", .factor = 1e-3}};
    RateCurve native(1);
    RateCurve emulating(emulated_colour);
    std::string emulating_label;
    for (const double factor : {1 / 16.0, 1 / 8.0, 1 / 4.0, 1 / 2.0, 1.0, 2.0}) {
        const auto scaled = [&](std::int64_t side) {
            return static_cast<std::int64_t>(std::ceil(side * factor));
        };
        const Shape size{scaled(shape.m), scaled(shape.n), scaled(shape.k)};
        const double gflop = whatif::SizedWork(machine.plan, size).flops / 1e9;
        const whatif::Forecast predicted = forecast(machine, changes, size);
        if (native.add(predicted, gflop, "")) {
            chart.x.ticks.push_back({static_cast<double>(size.m), std::to_string(size.m)});
        }
        if (const auto emulated = emulated_forecast(machine, changes, predicted);
            emulated && emulated->forecast) {
            emulating.add(*emulated->forecast, gflop, ", emulated");
            emulating_label = emulated_label(*emulated);
        }
    }
    if (chart.x.ticks.empty()) {
        return {.empty = "No size near this one fits in the GPU's memory."};
    }
    native.draw(chart, !native.has_range() ? "at best"
                                           : (emulating_label.empty() ? "predicted" : "native, predicted"));
    emulating.draw(chart, emulating_label);
    chart.y.range = plots::Range{0, 1.1 * plots::drawn_range(chart).high};
    return chart;
}

} // namespace splitpoint::hardware
