#include "engine/results/charts/describe_probes.hpp"

#include "engine/core/text/format.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/charts/parts.hpp"
#include "engine/results/metrics/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace splitpoint::plots {
namespace {

struct DrawnProbe {
    int run = 0;    ///< Position among the charted runs.
    int source = 0; ///< Counts the devices of all runs, so that one has the same colour on every chart.
    const ProbeResult* result = nullptr;
    const ProbeCurve* curve = nullptr;
};

std::vector<DrawnProbe> curves_named(const RunList& runs, std::string_view name, const std::string& device) {
    std::vector<DrawnProbe> found;
    int source = 0;
    for (int run = 0; run < std::ssize(runs); ++run) {
        for (const std::string& id : metrics::devices_of(runs[run]->probes)) {
            for (const ProbeResult& result : runs[run]->probes) {
                const auto curve = std::ranges::find(result.curves, name, &ProbeCurve::name);
                if (result.device == id && (device.empty() || device == id) &&
                    !analysis::is_faulty(result.status) && curve != result.curves.end() &&
                    !curve->steps.empty()) {
                    found.push_back({run, source, &result, &*curve});
                }
            }
            ++source;
        }
    }
    return found;
}

Axis curve_axis(std::string_view title, const std::string& unit, bool log) {
    Axis axis{.title = std::string(title), .log = log};
    if (unit == metrics::units::bytes) {
        axis.numbers = false;
        for (int power = 0; power <= 40; power += 2) {
            axis.ticks.push_back({std::ldexp(1.0, power), format_bytes(std::int64_t{1} << power)});
        }
    } else if (unit == metrics::units::paths) {
        axis.numbers = false;
        for (int paths = 1; paths <= 64; paths *= 2) {
            axis.ticks.push_back({1.0 * paths, std::to_string(paths)});
        }
    } else if (unit == metrics::units::percent || unit == metrics::units::factor) {
        axis.suffix = unit;
    } else {
        axis.title += " (" + printable(unit) + ")";
    }
    return axis;
}

/// A device has a colour, except that the six kinds of transfer need the colours for their directions.
Style probe_style(const DrawnProbe& drawn) {
    const std::string& name = drawn.result->name;
    const bool lesser = name.ends_with(metrics::names::one_thread("")) || name.ends_with("_pageable");
    Style style{drawn.source, lesser ? Line::dashed : Line::solid,
                drawn.curve->steps.size() > 48 ? Marker::none : nth_marker(drawn.source)};
    if (drawn.curve->name == metrics::curves::transfer) {
        style.colour = name.starts_with("upload")     ? 0
                       : name.starts_with("download") ? 1
                       : name.starts_with("both")     ? 2
                                                      : 3;
    }
    return style;
}

std::string probed_devices_line(const RunList& runs, const std::vector<DrawnProbe>& curves) {
    std::string line;
    for (int source = -1; const DrawnProbe& drawn : curves) {
        if (std::exchange(source, drawn.source) != drawn.source) {
            line += fmt::format("{}{}{} is {}", line.empty() ? "" : "; ",
                                runs.size() > 1 ? fmt::format("run {} ", runs[drawn.run]->id) : "",
                                drawn.result->device,
                                metrics::device_name(*runs[drawn.run], drawn.result->device));
        }
    }
    return printable(line) + ".";
}

} // namespace

Chart describe_probes(const RunList& runs, std::string_view curve, const std::string& device) {
    const auto kind = std::ranges::find(metrics::chart_kinds(), curve, &metrics::ChartKind::curve);
    const std::vector<DrawnProbe> curves = curves_named(runs, curve, device);
    if (kind == metrics::chart_kinds().end() || curves.empty()) {
        return {.empty = fmt::format("These probes have no {} curve{}.", curve,
                                     device.empty() ? "" : " of " + printable(device))};
    }
    Chart chart{.title = fmt::format("{} — {}", kind->title,
                                     runs.size() == 1 ? run_title(*runs.front())
                                                      : fmt::format("{} runs", runs.size())),
                .subtitle = probed_devices_line(runs, curves)};
    for (const DrawnProbe& drawn : curves) {
        const std::string label = (runs.size() > 1 ? fmt::format("run {}, ", runs[drawn.run]->id) : "") +
                                  printable(metrics::curve_label(*drawn.result));
        Series series{.style = probe_style(drawn)};
        for (const auto& [x, y] : drawn.curve->steps) {
            series.samples.push_back(
                {.x = x,
                 .y = y,
                 .tip = fmt::format("{}\n{} at {}", label, metrics::format_value(y, drawn.curve->y_unit),
                                    metrics::format_value(x, drawn.curve->x_unit))});
        }
        add_key(chart, label, series.style);
        chart.series.push_back(std::move(series));
        // The levels of several devices would bury the curves, so the first has its own marked.
        if (curve == metrics::curves::latency && chart.rules.empty()) {
            for (const auto& level : metrics::cache_levels(runs[drawn.run]->probes, drawn.result->device)) {
                chart.rules.push_back({level.bytes, printable(drawn.result->device) + " " + level.name});
            }
        }
    }
    const Range values = drawn_range(chart);
    const bool far_apart = !kind->log_x && values.low > 0 && values.high > 20 * values.low;
    chart.x = curve_axis(kind->x_title, curves.front().curve->x_unit, kind->log_x);
    chart.y = curve_axis(kind->y_title, curves.front().curve->y_unit, kind->log_y || far_apart);
    if (!chart.y.log && values.high > 0) {
        chart.y.range = Range{0, 1.08 * values.high}; // From zero, or noise would look like throttling.
    }
    return chart;
}

std::vector<Chart> probe_charts(const RunList& runs, const std::string& device) {
    std::vector<Chart> charts;
    for (const metrics::ChartKind& kind : metrics::chart_kinds()) {
        if (Chart chart = describe_probes(runs, kind.curve, device); chart.empty.empty()) {
            charts.push_back(std::move(chart));
        }
    }
    if (charts.empty()) {
        charts.push_back({.empty = "These probes have no curve."});
    }
    return charts;
}

} // namespace splitpoint::plots
