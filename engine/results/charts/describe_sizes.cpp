#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/emulation_gain.hpp"
#include "engine/results/analysis/trends.hpp"
#include "engine/results/analysis/verdict.hpp"
#include "engine/results/charts/geometry.hpp"
#include "engine/results/charts/parts.hpp"

#include <algorithm>

namespace splitpoint::plots {
namespace {

/// Beyond this many sizes, markers would hide the line.
constexpr std::size_t most_markers = 60;

Axis size_axis(const RunList& runs) {
    const std::vector<Shape> sizes = sizes_with(runs, [](const Point&) { return true; });
    const bool cubes = std::ranges::all_of(
        sizes, [](const Shape& shape) { return shape.m == shape.n && shape.n == shape.k; });
    Axis axis{.title = cubes ? "Size (M = N = K)" : "Size (side of the cube with as much work)"};
    if (sizes.front().k == 0) {
        const bool squares =
            std::ranges::all_of(sizes, [](const Shape& shape) { return shape.n == 0 || shape.n == shape.m; });
        axis.title = squares ? "Size" : "Size (side of the square with as many elements)";
    }
    // Sizes that grow by a factor have their middle one far below the middle of the range.
    const double first = analysis::side_of(sizes.front());
    const double last = analysis::side_of(sizes.back());
    axis.log =
        last > 3 * first && analysis::side_of(sizes[(sizes.size() - 1) / 2]) < first + 0.4 * (last - first);
    axis.numbered = Range{0, 1e300};
    if (sizes.size() <= 16) {
        axis.numbers = false;
        for (const Shape& shape : sizes) {
            axis.ticks.push_back({analysis::side_of(shape), format_shape(shape)});
        }
    }
    return axis;
}

void mark_cliffs(Chart& chart, const Run& run, const analysis::Trend& trend, const Series& series,
                 const std::vector<analysis::Cliff>& cliffs) {
    Series marks{Role::flag, {alert_colour, Line::none, Marker::ring}};
    for (const analysis::Cliff& cliff : cliffs) {
        // The mark goes on the slow side of the jump.
        const double x = analysis::side_of(cliff.rate_ratio < 1 ? cliff.after : cliff.before);
        if (const auto y = value_at(series, x); y && cliff.trend == trend.label) {
            marks.samples.push_back(
                {.x = x, .y = y, .tip = run_title(run) + "\n" + printable(cliff.sentence)});
        }
    }
    if (!marks.samples.empty()) {
        std::ranges::sort(marks.samples, {}, &Sample::x);
        chart.series.push_back(std::move(marks));
    }
}

void add_trends(Chart& chart, const RunList& runs, const ChartedRun& charted) {
    const bool overlays = runs.size() > 1;
    const Run& run = charted.run();
    const std::vector<analysis::Trend> trends = analysis::trends_of(run);
    const std::vector<analysis::Cliff> cliffs = analysis::cliffs_of(run);
    const bool is_one_line = run.plan.devices.size() < 2 && !allows_emulation(run.plan);
    for (int index = 0; index < std::ssize(trends); ++index) {
        const analysis::Trend& trend = trends[index];
        const bool is_series = trend.kind == analysis::TrendKind::series;
        // On one device, the device alone is the best, and one line says it.
        const bool repeats = index > 0 && trend.kind == analysis::TrendKind::device && is_one_line;
        if (repeats || (overlays && index > 0 && !is_series)) {
            continue;
        }
        Series series = series_of(run, overlays ? charted.position() : index, nth_marker(index));
        if (trend.kind == analysis::TrendKind::baseline) {
            series.role = Role::reference;
            series.style.line = Line::dashed;
        }
        // The best often lies on another line, which would hide a thin one.
        if (trend.kind == analysis::TrendKind::best && !overlays && trends.size() > 1 && !is_one_line) {
            series.style.line = Line::broad;
        }
        if (trend.points.size() > most_markers) {
            series.style.marker = Marker::none;
        }
        for (const Point* point : trend.points) {
            series.samples.push_back(charted.sample(*point, analysis::side_of(point->setting.shape)));
        }
        const std::string label = printable(trend.label);
        chart.legend.push_back(
            {overlays ? run_title(runs, charted.position()) + (is_series ? ": " + label : "") : label,
             series.style});
        chart.series.push_back(series);
        mark_cliffs(chart, run, trend, series, cliffs);
    }
}

void mark_crossover(Chart& chart, const RunList& runs,
                    std::optional<analysis::Crossover> (*find)(const Run&) = analysis::crossover_of,
                    const std::string& label = "crossover at ") {
    const auto crossover = runs.size() == 1 ? find(*runs.front()) : std::nullopt;
    if (!crossover) {
        return;
    }
    add_remark(chart, printable(crossover->sentence));
    // A device that wins from the first size on has crossed somewhere below it.
    const Shape smallest = sizes_with(runs, [](const Point&) { return true; }).front();
    if (const auto from = crossover->from; from && *from != smallest) {
        chart.rules.push_back({analysis::side_of(*from), label + format_shape(*from)});
    }
}

} // namespace

Chart describe_sizes(const RunList& runs, const ChartOptions& options, Metric metric) {
    Chart chart = start_chart(runs, "Across sizes", metric);
    chart.x = size_axis(runs);
    for (int position = 0; position < std::ssize(runs); ++position) {
        add_trends(chart, runs, ChartedRun(runs, position, metric));
    }
    if (std::ranges::count(chart.series, Role::flag, &Series::role) > 0) {
        add_key(chart, "cliff", {alert_colour, Line::none, Marker::ring});
    }
    mark_crossover(chart, runs);
    mark_crossover(chart, runs, analysis::emulation_crossover, "emulation pays from ");
    mark_doubts(chart, runs);
    chart.y = metric_axis(metric, options.scale, drawn_range(chart));
    return chart;
}

Chart describe_best_share(const RunList& runs) {
    Chart chart = start_chart(runs, "Best share across sizes", Metric::time);
    for (int position = 0; position < std::ssize(runs); ++position) {
        const ChartedRun charted(runs, position, Metric::time);
        Series series = series_of(charted.run(), position, nth_marker(position));
        for (const analysis::Verdict& verdict : analysis::verdicts_of(charted.run())) {
            Sample sample{.x = analysis::side_of(verdict.shape)};
            if (verdict.best && verdict.best->share && charted.run().plan.devices.size() != 1) {
                sample.y = verdict.best->share;
                sample.point = PointKey{position, verdict.best->point_id};
                sample.tip = "Size " + format_shape(verdict.shape) + "\n" + printable(verdict.sentence);
            }
            if (sample.y && verdict.tied && verdict.tied->low < verdict.tied->high) {
                sample.interval = Range{verdict.tied->low, verdict.tied->high};
            }
            series.samples.push_back(std::move(sample));
        }
        if (std::ranges::any_of(series.samples, [](const Sample& sample) { return sample.y.has_value(); })) {
            chart.legend.push_back(
                {runs.size() > 1 ? run_title(runs, position) : "best share", series.style});
            chart.series.push_back(std::move(series));
        }
    }
    if (chart.series.empty()) {
        return {.empty = "There is no best share to draw. It takes a trusted run on two devices or more."};
    }
    chart.x = size_axis(runs);
    chart.y = share_axis(runs);
    chart.y.range = Range{-0.05, 1.05};
    if (!std::ranges::all_of(runs, [](const Run* run) { return is_imported(*run); })) {
        add_remark(chart, "Bars span the shares that cannot be told from the best");
    }
    mark_crossover(chart, runs);
    return chart;
}

} // namespace splitpoint::plots
