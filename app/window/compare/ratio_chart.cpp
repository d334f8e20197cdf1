#include "app/window/compare/ratio_chart.hpp"

#include "engine/core/text/format.hpp"
#include "engine/results/analysis/trends.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/charts/parts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::comparing {
namespace {

plots::Sample ratio_sample(double x, const std::string& subject, const analysis::Ratio& ratio,
                           analysis::Change change) {
    plots::Sample sample{.x = x,
                         .y = ratio.value,
                         .tip = fmt::format("{}\n{} the baseline's time: {}", subject,
                                            analysis::ratio_text(ratio), name_of(change))};
    if (ratio.interval) {
        sample.interval = plots::Range{ratio.interval->low, ratio.interval->high};
    }
    return sample;
}

/// By the name of each line: methods, block sizes and launch orders have one each.
using RatioLines = std::map<std::string, std::vector<plots::Sample>>;

RatioLines ratios_by_share(const analysis::Comparison& comparison, const std::string& title,
                           const Shape& shape) {
    RatioLines lines;
    for (const analysis::PointChange& point : comparison.points) {
        if (point.setting.shape == shape && point.setting.strategy == Strategy::static_split && point.share) {
            Setting variant = point.setting;
            variant.shares.clear();
            lines[printable(format_setting(variant))].push_back(
                ratio_sample(*point.share, title + "\n" + printable(format_setting(point.setting)),
                             point.ratio, point.change));
        }
    }
    for (auto& line : lines) {
        std::ranges::stable_sort(line.second, {}, &plots::Sample::x);
    }
    return lines;
}

std::vector<plots::Sample> ratios_by_size(const analysis::Comparison& comparison, const std::string& title) {
    std::vector<plots::Sample> samples;
    samples.reserve(comparison.optima.size());
    for (const analysis::OptimumChange& optimum : comparison.optima) {
        samples.push_back(ratio_sample(analysis::side_of(optimum.shape),
                                       title + "\nBest of size " + format_shape(optimum.shape), optimum.ratio,
                                       optimum.change));
    }
    return samples;
}

} // namespace

plots::Chart ratio_chart(const Compared& compared, std::optional<Shape> only_size) {
    const Run& baseline = compared.runs.front();
    if (baseline.plan.sizes.size() == 1) {
        only_size = baseline.plan.sizes.front();
    }
    plots::Chart chart{
        .title = only_size ? "Time at size " + format_shape(*only_size) + " against the baseline"
                           : "Best time against the baseline's",
        .subtitle = "Baseline: " + compared.titles.front() +
                    (baseline.annotation.untrusted ? " (untrusted)" : "") + ". Below 1 is faster.",
        .x = only_size ? plots::share_axis({&baseline}) : plots::Axis{.title = "Size", .log = true},
        .y = {.title = "Time relative to the baseline", .suffix = "x"}};
    std::vector<double> places;
    for (std::size_t index = 0; index < compared.comparisons.size(); ++index) {
        const Run& run = compared.other(index);
        const std::string& title = compared.other_title(index);
        const int position = static_cast<int>(index) + 1;
        const analysis::Comparison& comparison = compared.comparisons[index];
        const RatioLines lines = only_size ? ratios_by_share(comparison, title, *only_size)
                                           : RatioLines{{"", ratios_by_size(comparison, title)}};
        for (const auto& [variant, samples] : lines) {
            if (samples.empty()) {
                continue;
            }
            plots::Series series =
                plots::series_of(run, position, plots::nth_marker(chart.series.size() + 1));
            series.samples = samples;
            places.insert(places.end(), {samples.front().x, samples.back().x});
            chart.legend.push_back({title + (run.annotation.untrusted ? " (untrusted)" : "") +
                                        (variant.empty() ? "" : ", " + variant),
                                    series.style});
            chart.series.push_back(std::move(series));
        }
    }
    if (places.empty()) {
        return {.empty = only_size ? "The runs have no share in common at this size."
                                   : "The runs have no size in common."};
    }
    const plots::Style level{plots::ink_colour, plots::Line::dotted, plots::Marker::none};
    const auto [first, last] = std::ranges::minmax(places);
    chart.series.push_back({plots::Role::reference, level, {{.x = first, .y = 1}, {.x = last, .y = 1}}});
    chart.legend.push_back({"baseline", level});
    return chart;
}

} // namespace splitpoint::comparing
