#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/results/analysis/bottleneck.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/charts/parts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::plots {
namespace {

/// After those of the activities.
constexpr int emulated_colour = 7;

std::string lane_name(const Run& run, int device, Activity activity) {
    const std::string id = printable(device_label(run.plan, device));
    return activity == Activity::cpu ? id : fmt::format("{} {}", id, name_of(activity));
}

std::string span_tip(const Run& run, const Span& span, bool emulated) {
    const double seconds = span.end_s - span.start_s;
    std::string tip = fmt::format("{}\n{} from {}", lane_name(run, span.device, span.activity),
                                  format_seconds(seconds), format_seconds(span.start_s));
    if (seconds > 0 && span.amount > 0) {
        const bool moves = span.activity == Activity::upload || span.activity == Activity::download;
        tip += "\n" + (moves ? format_bytes(static_cast<std::int64_t>(span.amount)) + " at " +
                                   format_bandwidth(span.amount / seconds)
                             : format_rate(run.plan, emulated ? Method::emulated : Method::none,
                                           span.amount / seconds / 1e9));
    }
    if (emulated) {
        tip += span.moduli ? fmt::format("\nEmulated with {} moduli", *span.moduli) : "\nEmulated by cuBLAS";
    }
    return tip;
}

const Point* traced_point(const Run& run, const ChartOptions& options) {
    if (options.point) {
        return analysis::point_with_id(run.points, *options.point);
    }
    const ChartedRun charted({&run}, 0, Metric::time);
    std::vector<Shape> sizes = analysis::sizes_of(run.points);
    std::ranges::reverse(sizes);
    for (const Shape& shape : sizes) {
        const Point* best = charted.best(shape);
        if (best != nullptr && !best->timeline.spans.empty() && options.only_size.value_or(shape) == shape) {
            return best;
        }
    }
    return nullptr;
}

void name_colours(Chart& chart, const Point& point, const std::vector<analysis::Lane>& lanes) {
    const auto is_drawn = [&](int colour) {
        return std::ranges::count(chart.boxes, colour, &Box::colour) > 0;
    };
    for (const analysis::Lane& lane : lanes) {
        const bool computes = lane.activity == Activity::cpu || lane.activity == Activity::compute;
        if (const int colour = static_cast<int>(lane.activity); is_drawn(colour)) {
            add_key(chart,
                    fmt::format("{}{}", name_of(lane.activity),
                                computes && asks_for_emulation(point.setting) ? ", native" : ""),
                    {colour, Line::none, Marker::square});
        }
    }
    if (is_drawn(emulated_colour)) {
        add_key(chart, "emulated", {emulated_colour, Line::none, Marker::square});
    }
}

} // namespace

Chart describe_timeline(const Run& run, const ChartOptions& options) {
    const Point* point = traced_point(run, options);
    if (point == nullptr || point->timeline.spans.empty()) {
        return {.empty =
                    "There is no timeline here. Select a point that was measured and has finished sampling."};
    }
    const Timeline& timeline = point->timeline;
    Chart chart = start_chart({&run},
                              fmt::format("Timeline of size {}, {}", format_shape(point->setting.shape),
                                          printable(format_setting(point->setting)) + emulation_note(*point)),
                              Metric::time);
    if (const auto bottleneck = analysis::bottleneck_of(timeline, run, point->setting.shape)) {
        chart.subtitle = fmt::format("{}, {}.", format_workload(run.plan), name_of(run.plan.precision));
        add_remark(chart, printable(bottleneck->sentence));
    }
    if (point->timing) {
        add_remark(chart, "This is one extra execution; the point's median is " +
                              format_seconds(point->timing->median_s));
    }
    const std::vector<analysis::Lane> lanes = analysis::lanes_of(timeline);
    double end_s = timeline.total_s;
    chart.y = {.range = Range{std::min(0.4, lanes.size() - 3.0), lanes.size() + 0.9}, .numbers = false};
    for (std::size_t row = 1; row <= lanes.size(); ++row) {
        const analysis::Lane& lane = lanes[lanes.size() - row];
        const auto y = static_cast<double>(row);
        end_s = std::max(end_s, lane.end_s);
        chart.y.ticks.push_back({y, lane_name(run, lane.device, lane.activity)});
        for (const Span& span : timeline.spans) {
            if (span.device == lane.device && span.activity == lane.activity) {
                const bool emulated = is_emulated(*point, span);
                chart.boxes.push_back({.x = {span.start_s, span.end_s},
                                       .y = {y - 0.3, y + 0.3},
                                       .colour = emulated ? emulated_colour : static_cast<int>(span.activity),
                                       .tip = span_tip(run, span, emulated)});
            }
        }
    }
    name_colours(chart, *point, lanes);
    chart.x = time_axis("Time since the start", end_s);
    chart.x.numbered = Range{0, 1e300};
    chart.x.range = Range{-0.005 * end_s, std::max(1.02 * end_s, 1e-9)};
    chart.rules.push_back({timeline.total_s, "done after " + format_seconds(timeline.total_s)});
    return chart;
}

} // namespace splitpoint::plots
