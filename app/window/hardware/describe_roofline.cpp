#include "app/window/hardware/describe.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/results/charts/parts.hpp"
#include "engine/results/metrics/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::hardware {
namespace {

using plots::Line;
using plots::Marker;

void add_roof(plots::Chart& chart, const std::string& label, const plots::Style& style, double bytes_per_s,
              double gflops, plots::Range intensities) {
    const double ridge = gflops * 1e9 / bytes_per_s;
    chart.series.push_back({plots::Role::reference,
                            style,
                            {{.x = intensities.low, .y = intensities.low * bytes_per_s / 1e9},
                             {.x = ridge,
                              .y = gflops,
                              .tip = fmt::format("{}\nLevel from {:.3g} operations a byte", label, ridge)},
                             {.x = intensities.high, .y = gflops}}});
    plots::add_key(chart, label, style);
}

void add_points(plots::Chart& chart, const whatif::Roofline& roofline, std::string_view unit) {
    for (const whatif::RoofPoint& point : roofline.points) {
        const Marker marker = !point.crosses_link                    ? Marker::square
                              : point.memory == MemoryMode::pageable ? Marker::triangle
                                                                     : Marker::circle;
        const plots::Style style{static_cast<int>(find_kind(point.workload) - workload_kinds().data()),
                                 Line::none, marker};
        const std::string label = is_cpu(roofline.device)
                                      ? point.workload
                                      : fmt::format("{}, {}", point.workload, name_of(point.memory));
        const std::string tip =
            fmt::format("{}, size {}, run {}\n{} at {:.3g} operations a byte\n{:.0f}% of its roof", label,
                        format_shape(point.shape), point.run, metrics::format_value(point.gflops, unit),
                        point.intensity, 100 * point.gflops / point.roof_gflops);
        auto series = std::ranges::find(chart.series, style, &plots::Series::style);
        if (series == chart.series.end()) {
            series = chart.series.insert(series, {.style = style});
            plots::add_key(chart, label, style);
        }
        series->samples.push_back({.x = point.intensity, .y = point.gflops, .tip = tip});
    }
}

} // namespace

plots::Chart describe_roofline(const Run& probed, const whatif::Roofline& roofline) {
    const std::string_view unit =
        counts_integers(roofline.precision) ? metrics::units::gops : metrics::units::gflops;
    const double ridge = roofline.gflops * 1e9 / roofline.memory_bytes_per_s;
    const double link_ridge =
        roofline.link_bytes_per_s > 0 ? roofline.gflops * 1e9 / roofline.link_bytes_per_s : ridge;
    plots::Range intensities{std::min({0.05, ridge / 8, link_ridge / 8}), 8 * std::max(ridge, link_ridge)};
    if (!roofline.points.empty()) {
        intensities = {std::min(intensities.low, roofline.points.front().intensity / 2),
                       std::max(intensities.high, roofline.points.back().intensity * 2)};
    }
    plots::Chart chart{
        .title = fmt::format("Roofline in {} — {}", name_of(roofline.precision),
                             printable(metrics::device_name(probed, roofline.device))),
        .subtitle = fmt::format("Probed roofs of {}, level at {}. Points are measured on this device alone.",
                                printable(roofline.device), metrics::format_value(roofline.gflops, unit)),
        .x = {.title = "Operations for each byte of operands and result", .log = true, .range = intensities},
        .y = {.title = fmt::format("Rate ({})", unit), .log = true}};
    add_roof(chart, "memory roof, " + format_bandwidth(roofline.memory_bytes_per_s), {.marker = Marker::none},
             roofline.memory_bytes_per_s, roofline.gflops, intensities);
    if (roofline.link_bytes_per_s > 0) {
        add_roof(chart, "transfer roof, " + format_bandwidth(roofline.link_bytes_per_s),
                 {plots::ink_colour, Line::dashed, Marker::none}, roofline.link_bytes_per_s, roofline.gflops,
                 intensities);
    }
    if (const double upload = roofline.upload_bytes_per_s;
        upload > 0 && 1.1 * upload < roofline.link_bytes_per_s) {
        add_roof(chart, "uploads alone, " + format_bandwidth(upload), {0, Line::dashed, Marker::none}, upload,
                 roofline.gflops, intensities);
    }
    if (const double vector = roofline.vector_gflops; vector > 0 && vector < roofline.gflops) {
        const plots::Style style{plots::ink_colour, Line::dash_dot, Marker::none};
        chart.series.push_back({plots::Role::reference,
                                style,
                                {{.x = vector * 1e9 / roofline.memory_bytes_per_s, .y = vector},
                                 {.x = intensities.high, .y = vector}}});
        plots::add_key(chart, "without matrix units", style);
    }
    add_points(chart, roofline, unit);
    return chart;
}

} // namespace splitpoint::hardware
