#include "app/plots/parts.hpp"
#include "engine/plan/format.hpp"

#include <algorithm>
#include <set>

namespace splitpoint::plots {
namespace {

bool is_blocked(const Point& point) {
    return point.setting.block > 0;
}

/// For each method and block size, the fastest point over all shares; an unusable one if there is no other.
std::map<std::string, std::map<int, const Point*>> fastest_by_block(const Run& run, const Shape& shape) {
    std::map<std::string, std::map<int, const Point*>> methods;
    for (const Point& point : run.points) {
        if (point.setting.shape != shape || !is_blocked(point)) {
            continue;
        }
        const Point*& known = methods[point.setting.method][point.setting.block];
        if (known == nullptr || !is_usable(*known) ||
            (is_usable(point) && point.timing->median_s < known->timing->median_s)) {
            known = &point;
        }
    }
    return methods;
}

} // namespace

Chart describe_blocks(const RunList& runs, const ChartOptions& options, Metric metric) {
    Chart chart = start_chart(runs, "Block size", metric);
    const std::vector<Shape> sizes = sizes_to_draw(chart, sizes_with(runs, is_blocked), options, 4);
    if (sizes.empty()) {
        return {.empty = "No point here has a block size. The factorizations cholesky and lu have one."};
    }
    add_remark(chart, "Each block size is drawn at its fastest share");
    std::set<int> blocks;
    std::vector<std::string> methods;
    int colour = 0;
    for (int position = 0; position < std::ssize(runs); ++position) {
        const ChartedRun charted(runs, position, metric);
        for (const Shape& shape : sizes) {
            const auto curves = fastest_by_block(charted.run(), shape);
            if (curves.empty()) {
                continue;
            }
            add_key(chart,
                    (runs.size() > 1 ? run_title(runs, position) + ", " : "") + "size " + format_shape(shape),
                    {colour, Line::solid, Marker::none});
            for (const auto& [method, points] : curves) {
                if (std::ranges::count(methods, method) == 0) {
                    methods.push_back(method);
                }
                Series series = series_of(charted.run(), colour,
                                          nth_marker(std::ranges::find(methods, method) - methods.begin()));
                for (const auto& [block, point] : points) {
                    blocks.insert(block);
                    series.samples.push_back(charted.sample(*point, block));
                }
                chart.series.push_back(std::move(series));
            }
            if (const Point* best = charted.best(shape); best != nullptr && is_blocked(*best)) {
                mark_optimum(chart, charted.sample(*best, best->setting.block), colour);
            }
            ++colour;
        }
    }
    for (std::size_t index = 0; index < methods.size(); ++index) {
        add_key(chart, printable(methods[index]), {ink_colour, Line::none, nth_marker(index)});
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
