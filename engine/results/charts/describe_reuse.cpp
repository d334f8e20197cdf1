#include "engine/core/text/format.hpp"
#include "engine/results/analysis/reuse.hpp"
#include "engine/results/charts/parts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::plots {
namespace {

void add_reuse_level(Chart& chart, const std::string& label, double seconds, Style style) {
    Series level{Role::reference, style};
    for (const Tick& tick : chart.x.ticks) {
        level.samples.push_back(
            {.x = tick.value, .y = seconds, .tip = label + "\n" + format_seconds(seconds) + " a product"});
    }
    chart.series.push_back(std::move(level));
    add_key(chart, label, style);
}

/// The chosen size, or else the largest that has a study of reuse.
const Study* reuse_study(const Run& run, const ChartOptions& options) {
    const Study* chosen = nullptr;
    for (const Study& study : run.studies) {
        if (study.reuse && !study.reuse->steps.empty() &&
            options.only_size.value_or(study.shape) == study.shape &&
            (chosen == nullptr || volume(study.shape) > volume(chosen->shape))) {
            chosen = &study;
        }
    }
    return chosen;
}

} // namespace

Chart describe_reuse(const Run& run, const ChartOptions& options) {
    const Study* study = reuse_study(run, options);
    if (study == nullptr || !study->reuse) {
        return {.empty = "Reuse was not measured here. Turn it on in the plan to see how many products repay "
                         "an upload."};
    }
    const Reuse& reuse = *study->reuse;
    Chart chart =
        start_chart({&run}, "Reuse of an upload at size " + format_shape(study->shape), Metric::time);
    chart.x = {.title = "Products on one uploaded B", .log = true, .numbers = false};
    Series kept = series_of(run, 0);
    for (const ReuseStep& step : reuse.steps) {
        const double products = std::max(1, step.products);
        chart.x.ticks.push_back({products, std::to_string(step.products)});
        kept.samples.push_back(
            {.x = products,
             .y = step.seconds / products,
             .tip = fmt::format("{} on one upload: {}\n{} a product", step.products,
                                format_seconds(step.seconds), format_seconds(step.seconds / products))});
    }
    add_key(chart, "B uploaded once", kept.style);
    chart.series.push_back(std::move(kept));
    add_reuse_level(chart, "B uploaded each time", reuse.uploading_each_time_s,
                    {1, Line::dashed, Marker::none});
    if (reuse.cpu_s) {
        add_reuse_level(chart, "the CPU alone", *reuse.cpu_s, {2, Line::dashed, Marker::none});
    }
    if (const auto even = analysis::break_even_of(reuse, run)) {
        add_remark(chart, printable(even->sentence));
        if (even->products && !even->extrapolated) {
            chart.rules.push_back({static_cast<double>(*even->products), "repaid from here"});
        }
    }
    const Range range = drawn_range(chart);
    chart.y = time_axis("Time for each product", range.high);
    chart.y.log = metric_axis(Metric::time, options.scale, range).log;
    return chart;
}

} // namespace splitpoint::plots
