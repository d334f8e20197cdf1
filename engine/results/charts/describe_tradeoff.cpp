#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/tradeoff.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/tradeoff.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/charts/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace splitpoint::plots {
namespace {

using analysis::TradeoffAnswer;

/// A logarithmic axis of errors, with a place on its left for those that are 0.
class ErrorScale {
public:
    explicit ErrorScale(const TradeoffAnswer& answer) {
        std::vector<double> errors{answer.limit};
        for (const Alternative& each : answer.tradeoff->alternatives) {
            if (!analysis::is_wrong(each)) {
                errors.push_back(each.element_error);
            }
        }
        has_exact_ = std::erase(errors, 0.0) > 0;
        const auto [least, most] = std::ranges::minmax(errors.empty() ? std::vector{1e-16} : errors);
        first_ = static_cast<int>(std::floor(std::log10(bounded(least))));
        last_ = std::max(static_cast<int>(std::ceil(std::log10(bounded(most)))), first_ + 2);
    }

    double place_of(double error) const { return error > 0 ? bounded(error) : std::pow(10.0, first_ - 1.5); }

    Axis axis() const {
        Axis axis{.title = "Largest error of a sampled element, as a fraction of |A||B|",
                  .log = true,
                  .range =
                      Range{std::pow(10.0, first_ - (has_exact_ ? 2.2 : 0.3)), std::pow(10.0, last_ + 0.3)},
                  .numbers = false};
        if (has_exact_) {
            axis.ticks.push_back({place_of(0), "exact"});
        }
        const int step = last_ - first_ > 8 ? 2 : 1;
        for (int power = first_; power <= last_; ++power) {
            if (power % step == 0) {
                axis.ticks.push_back({std::pow(10.0, power), fmt::format("1e{}", power)});
            }
        }
        return axis;
    }

private:
    static double bounded(double error) { return std::clamp(error, 1e-24, 1e6); }

    bool has_exact_ = false;
    int first_ = 0; ///< Powers of ten.
    int last_ = 0;
};

Sample alternative_sample(const Alternative& each, const TradeoffAnswer& answer, const ErrorScale& scale) {
    const Timing& timing = each.timing;
    Sample sample{.x = scale.place_of(each.element_error), .y = timing.median_s};
    sample.tip = analysis::as_sentence(format_alternative(each)) +
                 (each.moduli > 0 ? fmt::format(", {} moduli\n", each.moduli) : "\n") +
                 format_seconds(timing.median_s);
    if (timing.interval_s) {
        sample.interval = Range{timing.interval_s->low, timing.interval_s->high};
        sample.tip += fmt::format(" ({} to {})", format_seconds(timing.interval_s->low),
                                  format_seconds(timing.interval_s->high));
    }
    sample.tip += ", " + counted(timing.samples, "sample");
    if (&each != answer.native) {
        sample.tip +=
            fmt::format("\n{} the speed of {}",
                        analysis::ratio_text({analysis::ratio_of(answer.native->timing, timing).value}),
                        format_alternative(*answer.native));
    }
    sample.tip += fmt::format("\nElement error {}, relative error {}", format_error(each.element_error),
                              format_error(each.error));
    return sample;
}

void add_alternatives(Chart& chart, const TradeoffAnswer& answer, const ErrorScale& scale) {
    Series curve{.style = {0}};
    std::vector<std::string> wrong;
    std::vector<std::string> declined;
    int marks = 0;
    for (const Alternative& each : answer.tradeoff->alternatives) {
        if (analysis::is_wrong(each) || analysis::was_declined(each)) {
            (analysis::is_wrong(each) ? wrong : declined).push_back(format_alternative(each));
            continue;
        }
        Sample sample = alternative_sample(each, answer, scale);
        if (each.method == Method::emulated) {
            sample.label = fmt::format("{} moduli", each.moduli);
            if (std::ranges::count(curve.samples, sample.label, &Sample::label) > 0) {
                sample.label.clear();
            }
            curve.samples.push_back(std::move(sample));
        } else {
            ++marks;
            const Style style{marks, Line::none, nth_marker(marks)};
            sample.label = format_alternative(each);
            add_key(chart, sample.label, style);
            chart.series.push_back({Role::reference, style, {std::move(sample)}});
        }
    }
    if (!curve.samples.empty()) {
        std::ranges::stable_sort(curve.samples, {}, &Sample::x);
        chart.legend.insert(chart.legend.begin(), {"emulation", curve.style});
        chart.series.push_back(std::move(curve));
    }
    if (!declined.empty()) {
        add_remark(chart, "Not drawn, as it ran natively: " + analysis::listed(declined));
    }
    if (!wrong.empty()) {
        add_remark(chart, "Not drawn, as it was wrong: " + analysis::listed(wrong));
    }
}

} // namespace

Chart describe_tradeoff(const Run& run, const ChartOptions& options) {
    std::vector<TradeoffAnswer> answers = analysis::tradeoff_answers(run);
    std::erase_if(answers, [&](const TradeoffAnswer& each) {
        return options.only_size.value_or(each.shape) != each.shape;
    });
    if (answers.empty()) {
        return {.empty =
                    !tradeoff::is_studied(run.plan)
                        ? "Time against error was not measured here. Add emulation to the plan's methods "
                          "to see what each digit costs."
                    : run.status == RunStatus::running
                        ? "Time against error is measured after the points of each size."
                        : "Time against error was not measured here. The run's warnings say why."};
    }
    const TradeoffAnswer& answer = answers.back();
    Chart chart =
        start_chart({&run}, "Time against error at size " + format_shape(answer.shape), Metric::time);
    // It comes first, as a low window has room for only one line.
    chart.subtitle.insert(0, printable(answer.sentence) + ". ");
    const ErrorScale scale(answer);
    chart.x = scale.axis();
    add_alternatives(chart, answer, scale);
    if (answer.fastest != nullptr) {
        Sample ring = alternative_sample(*answer.fastest, answer, scale);
        ring.interval.reset();
        const Style style{ink_colour, Line::none, Marker::ring};
        chart.series.push_back({Role::optimum, style, {std::move(ring)}});
        add_key(chart, "the answer", style);
    }
    const double wanted = accuracy_of(run.plan);
    chart.rules.push_back(
        {scale.place_of(answer.limit), "wanted: " + (wanted > 0 ? spell_scalar(wanted) : "as native")});
    const Range range = drawn_range(chart);
    chart.y = metric_axis(Metric::time, options.scale, range);
    if (!chart.y.log) {
        // From 0, heights show ratios. The room above is for labels.
        chart.y.range = Range{0, 1.25 * range.high};
    }
    return chart;
}

} // namespace splitpoint::plots
