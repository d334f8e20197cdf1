#include "engine/core/plan/baselines.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/results/analysis/sizes.hpp"
#include "engine/results/charts/parts.hpp"

#include <algorithm>
#include <set>

namespace splitpoint::plots {
namespace {

bool is_blocked(const Point& point) {
    return point.setting.block > 0;
}

/// The fastest point of a method over all shares at each block size; an unusable one if there is no other.
std::map<int, const Point*> fastest_by_block(const Run& run, const Shape& shape, Method method) {
    std::map<int, const Point*> blocks;
    for (const Point& point : run.points) {
        if (point.setting.shape == shape && point.setting.method == method && is_blocked(point)) {
            const Point*& known = blocks[point.setting.block];
            if (known == nullptr || !is_usable(*known)) {
                known = &point;
            }
            analysis::keep_faster(known, point);
        }
    }
    return blocks;
}

/// A baseline has no block size, so it is a level across all of them.
void add_baselines(Chart& chart, const ChartedRun& charted, const Shape& shape, const std::set<int>& blocks,
                   int colour) {
    for (const Point& point : charted.run().points) {
        const Baseline* baseline = find_baseline(point.setting.strategy);
        if (baseline == nullptr || point.setting.shape != shape || !is_usable(point)) {
            continue;
        }
        const Marker marker = baseline->runs_on(cpu_id) ? Marker::plus : Marker::cross;
        Series level{Role::reference, {colour, Line::dashed, marker}};
        for (const int block : blocks) {
            level.samples.push_back(charted.sample(point, block));
            level.samples.back().interval.reset();
        }
        chart.series.push_back(std::move(level));
        add_key(chart, std::string(name_of(point.setting.strategy)), {ink_colour, Line::dashed, marker});
    }
}

void add_block_curves(Chart& chart, const ChartedRun& charted, const Shape& shape,
                      const std::vector<Method>& methods, int colour) {
    for (std::size_t method = 0; method < methods.size(); ++method) {
        Series series = series_of(charted.run(), colour, nth_marker(method));
        for (const auto& [block, point] : fastest_by_block(charted.run(), shape, methods[method])) {
            series.samples.push_back(charted.sample(*point, block));
        }
        if (!series.samples.empty()) {
            chart.series.push_back(std::move(series));
            add_key(chart, std::string(name_of(methods[method])),
                    {ink_colour, Line::none, nth_marker(method)});
        }
    }
    if (const Point* best = charted.best(shape); best != nullptr && is_blocked(*best)) {
        mark_optimum(chart, charted.sample(*best, best->setting.block), colour);
    }
}

} // namespace

Chart describe_blocks(const RunList& runs, const ChartOptions& options, Metric metric) {
    Chart chart = start_chart(runs, "Block size", metric);
    const std::vector<Shape> sizes = sizes_to_draw(chart, runs, is_blocked, options, 4);
    if (sizes.empty()) {
        return {.empty = "No point here has a block size. Factorizations, solves and syrk have one."};
    }
    add_remark(chart, "Each block size is drawn at its fastest share");
    std::set<int> blocks;
    for (const Run* run : runs) {
        for (const Point& point : run->points) {
            if (is_blocked(point) && std::ranges::count(sizes, point.setting.shape) > 0) {
                blocks.insert(point.setting.block);
            }
        }
    }
    // Each run's size has a colour, and the legend starts with those.
    std::vector<std::pair<int, Shape>> coloured;
    for (int position = 0; position < std::ssize(runs); ++position) {
        for (const Shape& shape : sizes_with({runs[position]}, is_blocked)) {
            if (std::ranges::count(sizes, shape) > 0) {
                add_key(chart,
                        (runs.size() > 1 ? run_title(runs, position) + ", " : "") + "size " +
                            format_shape(shape),
                        {static_cast<int>(coloured.size()), Line::solid, Marker::none});
                coloured.emplace_back(position, shape);
            }
        }
    }
    const std::vector<Method> methods = methods_with(runs, is_blocked);
    for (int colour = 0; const auto& [position, shape] : coloured) {
        const ChartedRun charted(runs, position, metric);
        add_block_curves(chart, charted, shape, methods, colour);
        add_baselines(chart, charted, shape, blocks, colour++);
    }
    chart.x = {.title = "Block size (rows and columns)", .log = true, .numbers = false};
    chart.x.range = Range{*blocks.begin() / 1.25, *blocks.rbegin() * 1.25};
    for (const int block : blocks) {
        chart.x.ticks.push_back({static_cast<double>(block), std::to_string(block)});
    }
    mark_doubts(chart, runs);
    chart.y = metric_axis(metric, options.scale, drawn_range(chart));
    return chart;
}

} // namespace splitpoint::plots
