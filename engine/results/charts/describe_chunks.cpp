#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/sizes.hpp"
#include "engine/results/charts/parts.hpp"

#include <algorithm>
#include <set>

namespace splitpoint::plots {
namespace {

bool is_chunked(const Point& point) {
    return point.setting.strategy == Strategy::dynamic && point.setting.chunks > 0;
}

Axis chunk_axis(const RunList& runs) {
    std::set<int> counts;
    for (const Run* run : runs) {
        for (const Point& point : run->points) {
            if (is_chunked(point)) {
                counts.insert(point.setting.chunks);
            }
        }
    }
    Axis axis{.title = "Chunks in the shared queue", .log = true, .numbers = false};
    axis.range = Range{*counts.begin() / 1.25, *counts.rbegin() * 1.25};
    for (const int count : counts) {
        axis.ticks.push_back({static_cast<double>(count), std::to_string(count)});
    }
    return axis;
}

void add_static_level(Chart& chart, const ChartedRun& charted, const Point& best, int colour) {
    Series level{Role::reference, {colour, Line::dashed, Marker::none}};
    for (const Tick& tick : chart.x.ticks) {
        level.samples.push_back(charted.sample(best, tick.value));
        level.samples.back().interval.reset();
        level.samples.back().tip += "\nThe best static split";
    }
    const Sample end{.y = level.samples.front().y};
    level.samples.insert(level.samples.begin(), end)->x = chart.x.ticks.front().value / 1.25;
    level.samples.insert(level.samples.end(), end)->x = chart.x.ticks.back().value * 1.25;
    chart.series.push_back(std::move(level));
    add_key(chart, "best static split", {ink_colour, Line::dashed, Marker::none});
}

void add_chunk_curves(Chart& chart, const ChartedRun& charted, const std::vector<analysis::Curve>& curves,
                      const Shape& shape, const Series& blank, const std::vector<Method>& methods) {
    std::map<Strategy, const Point*> fastest;
    for (const analysis::Curve& curve : curves) {
        if (curve.key.shape != shape) {
            continue;
        }
        if (const Point* point = analysis::fastest_point(curve)) {
            analysis::keep_faster(fastest[curve.key.strategy], *point);
        }
        if (curve.key.strategy != Strategy::dynamic) {
            continue;
        }
        Series series = blank;
        if (const auto method = std::ranges::find(methods, curve.key.method); method != methods.end()) {
            series.style.marker = nth_marker(method - methods.begin());
            add_key(chart, std::string(name_of(*method)), {ink_colour, Line::none, series.style.marker});
        }
        if (curve.key.order == LaunchOrder::reversed) {
            series.style.marker = Marker::cross;
            add_key(chart, "reversed launch", {ink_colour, Line::solid, Marker::cross});
        }
        for (const Point* chunked : curve.points) {
            series.samples.push_back(charted.sample(*chunked, std::max(1, chunked->setting.chunks)));
        }
        chart.series.push_back(std::move(series));
    }
    if (const Point* best = fastest[Strategy::static_split]) {
        add_static_level(chart, charted, *best, blank.style.colour);
    }
    if (const Point* best = charted.best(shape); best != nullptr && is_chunked(*best)) {
        mark_optimum(chart, charted.sample(*best, best->setting.chunks), blank.style.colour);
    }
}

} // namespace

Chart describe_chunks(const RunList& runs, const ChartOptions& options, Metric metric) {
    Chart chart = start_chart(runs, "Dynamic scheduling", metric);
    const bool overlays = runs.size() > 1;
    // Where markers stand for methods and colours for runs, nothing is left to tell sizes apart.
    std::vector<Method> methods = methods_with(runs, is_chunked);
    if (methods.size() < 2) {
        methods.clear();
    }
    const std::size_t most_overlaid = methods.empty() ? 5 : 1;
    const std::vector<Shape> sizes =
        sizes_to_draw(chart, runs, is_chunked, options, overlays ? most_overlaid : 8);
    if (sizes.empty()) {
        return {.empty = "There are no dynamic points here. Measure with the dynamic strategy to see time "
                         "against the chunk count."};
    }
    chart.x = chunk_axis(runs);
    for (int position = 0; overlays && position < std::ssize(runs); ++position) {
        chart.legend.push_back({run_title(runs, position), series_of(*runs[position], position).style});
    }
    for (int size = 0; size < std::ssize(sizes); ++size) {
        const Marker marker = methods.empty() ? nth_marker(size) : Marker::none;
        add_key(chart, "size " + format_shape(sizes[size]),
                overlays ? Style{ink_colour, Line::none, marker}
                         : series_of(*runs.front(), size, marker).style);
    }
    for (int position = 0; position < std::ssize(runs); ++position) {
        const ChartedRun charted(runs, position, metric);
        const std::vector<analysis::Curve> curves = analysis::curves_of(charted.run().points);
        for (int size = 0; size < std::ssize(sizes); ++size) {
            add_chunk_curves(chart, charted, curves, sizes[size],
                             series_of(charted.run(), overlays ? position : size, nth_marker(size)), methods);
        }
    }
    mark_doubts(chart, runs);
    chart.y = metric_axis(metric, options.scale, drawn_range(chart));
    return chart;
}

} // namespace splitpoint::plots
