#include "engine/results/charts/parts.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/sizes.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/charts/notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace splitpoint::plots {
namespace {

std::string point_tip(const Plan& plan, const Point& point, const Timing& timing) {
    const std::string setting =
        printable(format_setting(point.setting)) + emulation_note(point) + analysis::rounding_note(point);
    std::string tip = "Size " + format_shape(point.setting.shape) + (setting.empty() ? "" : ", " + setting) +
                      "\n" + format_seconds(timing.median_s);
    if (timing.interval_s) {
        tip += fmt::format(" ({} to {})", format_seconds(timing.interval_s->low),
                           format_seconds(timing.interval_s->high));
    }
    tip += "\n" + format_rate(plan, method_that_ran(point), timing.gflops);
    tip += point.status == PointStatus::imported ? ", imported" : ", " + counted(timing.samples, "sample");
    if (const auto share = share_of(point); share && point.setting.strategy == Strategy::dynamic) {
        tip += "\nEnded at a share of " + format_share(*share);
    }
    for (const Warning& label : point.labels) {
        tip += "\nLabelled " + printable(label.code);
    }
    return tip;
}

std::string device_name(const Run& run, const std::string& id) {
    const DeviceInfo* device = device_in(run, id);
    if (device == nullptr || device->name.empty()) {
        return id;
    }
    return device->shares_cpu_cores ? id + " on the CPU's cores" : device->name;
}

std::string name_of_run(const Run& run) {
    const std::string& name = run.annotation.name.empty() ? run.source : run.annotation.name;
    return name.empty() ? fmt::format("Run {}", run.id) : printable(name);
}

std::string conditions_of(const Run& run) {
    if (!run.hardware) {
        return run.source.empty() ? "Imported" : "Imported from " + run.source;
    }
    std::string text = format_problem(run.plan);
    const char* joint = ", on ";
    for (const std::string& id : run.plan.devices) {
        text += std::exchange(joint, " + ") + device_name(run, id);
    }
    return text;
}

} // namespace

std::string format_metric(const Chart& chart, double value) {
    if (chart.metric == Metric::relative) {
        return fmt::format("{:.3g}x the best time", value);
    }
    return chart.metric == Metric::time
               ? format_seconds(value)
               : format_rate(chart.integers ? Precision::i32 : Precision::f64, value);
}

ChartedRun::ChartedRun(const RunList& runs, int position, Metric metric)
    : run_(runs[position]), position_(position), metric_(metric),
      tip_heading_(runs.size() > 1 ? run_title(runs, position) + "\n" : "") {
    for (const auto& [shape, points] : analysis::points_by_size(run_->points)) {
        for (const Point* point : analysis::without_superseded(points)) {
            if (is_usable(*point) && !is_baseline(point->setting.strategy)) {
                analysis::keep_faster(best_[shape], *point);
            }
        }
    }
}

const Point* ChartedRun::best(const Shape& shape) const {
    const auto found = best_.find(shape);
    return found == best_.end() ? nullptr : found->second;
}

std::optional<double> ChartedRun::value(const Shape& shape, double seconds) const {
    if (!(seconds > 0)) {
        return std::nullopt;
    }
    const Point* fastest = best(shape);
    if (metric_ == Metric::time) {
        return seconds;
    }
    if (fastest == nullptr || !fastest->timing) {
        return metric_ == Metric::gflops ? std::optional(flops_of(run_->plan, shape) / seconds / 1e9)
                                         : std::nullopt;
    }
    const double relative = seconds / fastest->timing->median_s;
    return metric_ == Metric::relative ? relative : fastest->timing->gflops / relative;
}

Sample ChartedRun::sample(const Point& point, double x) const {
    Sample result{.x = x, .point = PointKey{position_, point.id}};
    if (!is_usable(point) || !point.timing) {
        return result;
    }
    const Timing& timing = *point.timing;
    const Shape& shape = point.setting.shape;
    result.y = metric_ == Metric::gflops ? timing.gflops : value(shape, timing.median_s);
    result.tip = tip_heading_ + point_tip(run_->plan, point, timing);
    if (timing.interval_s) {
        const auto low = value(shape, timing.interval_s->low);
        const auto high = value(shape, timing.interval_s->high);
        if (low && high) {
            result.interval = Range{std::min(*low, *high), std::max(*low, *high)};
        }
    }
    return result;
}

std::string run_title(const Run& run) {
    return name_of_run(run) + (run.annotation.untrusted ? " (untrusted)" : "");
}

std::string run_title(const RunList& runs, int position) {
    const Run& run = *runs[position];
    const std::string name = name_of_run(run);
    const auto namesakes =
        std::ranges::count(runs, name, [](const Run* other) { return name_of_run(*other); });
    std::string title = namesakes > 1 ? fmt::format("Run {}: {}", run.id, run_title(run)) : run_title(run);
    // An overlay has no subtitle that would say it. A name that tells runs apart may have done so.
    const double accuracy = accuracy_of(run.plan);
    if (allows_emulation(run.plan) &&
        name.find(accuracy == 0 ? "emulated" : spell_scalar(accuracy)) == std::string::npos) {
        title += fmt::format(" ({}{})", methods_phrase(run.plan), accuracy_phrase(accuracy));
    }
    return title;
}

bool is_imported(const Run& run) {
    return !run.points.empty() && std::ranges::none_of(run.points, [](const Point& point) {
        return point.status == PointStatus::ok;
    }) && std::ranges::count(run.points, PointStatus::imported, &Point::status) > 0;
}

Series series_of(const Run& run, int colour, Marker marker) {
    const bool imported = is_imported(run);
    return {.role = imported ? Role::imported : Role::measured,
            .style = {colour, imported ? Line::dash_dot : Line::solid, marker, imported}};
}

Marker nth_marker(std::size_t index) {
    constexpr std::array markers{Marker::circle, Marker::square, Marker::diamond, Marker::triangle,
                                 Marker::wedge};
    return markers[index % markers.size()];
}

Chart start_chart(const RunList& runs, const std::string& subject, Metric metric) {
    Chart chart{.title = subject, .metric = metric};
    chart.integers = !runs.empty() && std::ranges::all_of(runs, [](const Run* run) {
        return counts_integers(run->plan.precision);
    });
    for (int position = 0; position < std::ssize(runs); ++position) {
        chart.runs.push_back(runs[position]->id);
        for (auto& [point, text] : point_notes(runs[position]->annotation.notes)) {
            chart.notes.push_back({{position, point}, std::move(text)});
        }
    }
    if (runs.size() == 1) {
        chart.title += " — " + run_title(*runs.front());
        chart.subtitle = printable(conditions_of(*runs.front())) + ".";
    } else {
        chart.title += fmt::format(" — {} runs", runs.size());
    }
    return chart;
}

void add_remark(Chart& chart, const std::string& remark) {
    chart.subtitle += (chart.subtitle.empty() ? "" : " ") + remark + (remark.ends_with('.') ? "" : ".");
}

void add_key(Chart& chart, const std::string& label, const Style& style) {
    if (std::ranges::count(chart.legend, label, &LegendEntry::label) == 0) {
        chart.legend.push_back({label, style});
    }
}

void mark_optimum(Chart& chart, Sample sample, int colour) {
    sample.interval.reset();
    sample.tip += "\nThe fastest of its size";
    chart.series.push_back({Role::optimum, {colour, Line::none, Marker::ring}, {std::move(sample)}});
    add_key(chart, "fastest", {ink_colour, Line::none, Marker::ring});
}

void mark_doubts(Chart& chart, const RunList& runs) {
    std::set<std::pair<int, int>> labelled;
    for (int position = 0; position < std::ssize(runs); ++position) {
        for (const Point& point : runs[position]->points) {
            if (!point.labels.empty()) {
                labelled.emplace(position, point.id);
            }
        }
    }
    Series flags{Role::flag, {alert_colour, Line::none, Marker::warning}};
    int gaps = 0;
    bool intervals = false;
    for (const Series& series : chart.series) {
        for (const Sample& sample : series.samples) {
            gaps += sample.point && !sample.y ? 1 : 0;
            intervals = intervals || sample.interval;
            if (sample.point && sample.y && labelled.erase({sample.point->run, sample.point->id}) > 0) {
                flags.samples.push_back({.x = sample.x, .y = sample.y});
            }
        }
    }
    if (!flags.samples.empty()) {
        std::ranges::sort(flags.samples, {}, &Sample::x);
        add_key(chart, "labelled", flags.style);
        chart.series.push_back(std::move(flags));
    }
    if (intervals) {
        add_remark(chart, "Medians with 95% intervals");
    }
    if (gaps > 0) {
        add_remark(chart, gaps == 1 ? "1 point without a time is a gap"
                                    : fmt::format("{} points without a time are gaps", gaps));
    }
}

analysis::Variety variety_of(const RunList& runs) {
    analysis::Variety variety;
    for (const Run* run : runs) {
        variety.include(run->points);
    }
    return variety;
}

std::string fastest_of(const analysis::Variety& variety) {
    if (variety.methods && variety.blocks) {
        return "fastest method and block size";
    }
    return variety.methods ? "fastest method" : "fastest block size";
}

bool has_share(const Point& point) {
    return !point.setting.shares.empty() || point.setting.strategy != Strategy::static_split;
}

Axis share_axis(const RunList& runs) {
    std::set<std::string> phrases;
    for (const Run* run : runs) {
        if (run->plan.devices.size() > 1) {
            phrases.insert(printable(analysis::device_phrase(*run, 1)));
        }
    }
    const std::string device = phrases.size() == 1 ? *phrases.begin() : "the second device";
    return {.title = "Share of the work on " + device, .factor = 100, .suffix = "%", .numbered = Range{0, 1}};
}

Axis time_axis(const std::string& title, double longest_s) {
    if (longest_s >= 2) {
        return {.title = title + " (s)"};
    }
    return longest_s >= 2e-3 ? Axis{.title = title + " (ms)", .factor = 1e3}
                             : Axis{.title = title + " (µs)", .factor = 1e6};
}

Axis metric_axis(Metric metric, Scale scale, Range range) {
    Axis axis{.title = "Time relative to the best", .suffix = "x"};
    if (metric == Metric::time) {
        // Over many decades, the unit must suit the shortest time too.
        axis = time_axis("Time", std::min(range.high, 1000 * range.low));
    } else if (metric == Metric::gflops) {
        axis = {.title = "Rate (GFLOP/s)"};
    }
    axis.log = scale == Scale::log ||
               (scale == Scale::automatic && range.high > 20 * range.low && metric != Metric::gflops);
    axis.numbered = Range{0, 1e300};
    return axis;
}

Range drawn_range(const Chart& chart) {
    std::optional<Range> range;
    for (const Series& series : chart.series) {
        for (const Sample& sample : series.samples) {
            if (const auto y = sample.y) {
                range = range ? Range{std::min(range->low, *y), std::max(range->high, *y)} : Range{*y, *y};
            }
        }
    }
    return range.value_or(Range{1, 1});
}

std::vector<Shape> evenly_spread(const std::vector<Shape>& sizes, std::size_t most) {
    if (sizes.size() <= most) {
        return sizes;
    }
    std::vector<Shape> spread;
    spread.reserve(most);
    for (std::size_t index = 0; index < most; ++index) {
        spread.push_back(most == 1 ? sizes.back() : sizes[index * (sizes.size() - 1) / (most - 1)]);
    }
    return spread;
}

void remark_on_sizes(Chart& chart, std::size_t drawn, std::size_t all) {
    if (drawn < all) {
        add_remark(chart, fmt::format("{} of {} sizes are drawn", drawn, all));
    }
}

std::vector<Shape> sizes_to_draw(Chart& chart, const RunList& runs, bool (*wanted)(const Point&),
                                 const ChartOptions& options, std::size_t most) {
    std::vector<Shape> sizes = sizes_with(runs, wanted);
    if (options.only_size) {
        std::erase_if(sizes, [&](const Shape& shape) { return shape != options.only_size; });
    }
    if (sizes.size() <= most) {
        return sizes;
    }
    std::vector<std::vector<Shape>> of_runs;
    std::map<Shape, int> runs_with;
    for (const Run* run : runs) {
        for (const Shape& shape : of_runs.emplace_back(sizes_with({run}, wanted))) {
            ++runs_with[shape];
        }
    }
    std::vector<Shape> common;
    std::ranges::copy_if(sizes, std::back_inserter(common),
                         [&](const Shape& shape) { return runs_with[shape] > 1; });
    std::vector<Shape> drawn;
    for (std::size_t count = most; count > 0 && (drawn.empty() || drawn.size() > most); --count) {
        drawn = evenly_spread(common.empty() ? sizes : common, count);
        for (const std::vector<Shape>& own : of_runs) {
            if (!own.empty() && std::ranges::find_first_of(own, drawn) == own.end()) {
                drawn.push_back(own.back());
            }
        }
    }
    std::ranges::stable_sort(drawn, {}, volume);
    remark_on_sizes(chart, drawn.size(), sizes.size());
    return drawn;
}

std::vector<Shape> sizes_with(const RunList& runs, bool (*wanted)(const Point&)) {
    std::set<Shape> distinct;
    for (const Run* run : runs) {
        for (const Point& point : run->points) {
            if (wanted(point)) {
                distinct.insert(point.setting.shape);
            }
        }
    }
    std::vector<Shape> sizes(distinct.begin(), distinct.end());
    std::ranges::stable_sort(sizes, {}, volume);
    return sizes;
}

std::vector<Method> methods_with(const RunList& runs, bool (*wanted)(const Point&)) {
    std::vector<Method> methods;
    for (const Run* run : runs) {
        for (const Point& point : run->points) {
            if (wanted(point) && std::ranges::count(methods, point.setting.method) == 0) {
                methods.push_back(point.setting.method);
            }
        }
    }
    return methods;
}

} // namespace splitpoint::plots
