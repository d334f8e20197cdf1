#include "engine/results/tables/points.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/results/analysis/curves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace splitpoint::tables {
namespace {

/// A point among the others of its run.
struct Entry {
    const Plan& plan;
    const Point& point;
    const analysis::Variety& variety;
    const analysis::Best* best; ///< Of its size; null if there is none.
    bool is_best;               ///< Never a size's only point.
    bool is_repeat;             ///< An earlier point has its setting.
    std::size_t place;
};

struct Description {
    Column column;
    Cell (*cell)(const Entry& entry);
    bool needs_time = false;
};

/// Four significant digits, without an exponent.
std::string bare_number(double value) {
    const int decimals = value > 0 ? 3 - static_cast<int>(std::floor(std::log10(std::min(value, 1e3)))) : 0;
    return fmt::format("{:.{}f}", value, std::min(decimals, 9));
}

Cell count_cell(int count) {
    return {.text = std::to_string(count), .order = count};
}

Cell setting_cell(const Point& point, const Setting& shown) {
    const double along = shown.chunks > 0 ? shown.chunks / 1e6 : share_of(point).value_or(0);
    return {.text = format_setting(shown) + emulation_note(point) + analysis::rounding_note(point),
            .order = 2 * static_cast<int>(shown.strategy) + along};
}

Cell median_cell(const Entry& entry) {
    const double seconds = entry.point.timing->median_s;
    return {.text = format_seconds(seconds), .order = seconds, .in_unit = bare_number(seconds * 1e3)};
}

Cell interval_cell(const Entry& entry) {
    const std::optional<Interval>& interval = entry.point.timing->interval_s;
    if (!interval) {
        return {};
    }
    return {.text = format_seconds(interval->low) + " to " + format_seconds(interval->high),
            .in_unit = bare_number(interval->low * 1e3) + " to " + bare_number(interval->high * 1e3)};
}

Cell samples_cell(const Entry& entry) {
    return entry.point.timing->samples > 0 ? count_cell(entry.point.timing->samples) : Cell{};
}

Cell rate_cell(const Entry& entry) {
    const double gflops = entry.point.timing->gflops;
    const Method method = method_that_ran(entry.point);
    return {.text = format_rate(entry.plan, method, gflops),
            .order = gflops,
            .in_unit = bare_number(gflops) + (is_shortcut(entry.plan, method) ? " equiv." : "")};
}

Cell to_best_cell(const Entry& entry) {
    if (entry.best == nullptr) {
        return {};
    }
    const double ratio = entry.point.timing->median_s / entry.best->timing.median_s;
    return {.text = fmt::format("{:.{}f}x", ratio, ratio < 10 ? 2 : (ratio < 100 ? 1 : 0)), .order = ratio};
}

Cell error_cell(const Entry& entry) {
    const std::optional<double>& error = entry.point.error;
    return {.text = error ? format_error(*error) : "", .order = error};
}

Cell with_labels(std::vector<std::string> words, const Point& point) {
    std::ranges::transform(point.labels, std::back_inserter(words), &Warning::code);
    return {joined(words)};
}

Cell status_cell(const Entry& entry) {
    return with_labels({std::string(name_of(entry.point.status)), entry.is_best ? "best" : "",
                        entry.is_repeat ? "repeat" : ""},
                       entry.point);
}

Cell remarks_cell(const Entry& entry) {
    const Point& point = entry.point;
    const std::string status(point.status == PointStatus::ok ? "" : name_of(point.status));
    return with_labels({entry.is_best ? "best" : "", entry.is_repeat ? "repeat, beside later points" : "",
                        joined({status, point.message}, ": "),
                        std::ranges::any_of(point.work, &DeviceWork::out_of_core) ? "out of core" : ""},
                       point);
}

Description description_of(PointColumn column, const Plan& plan) {
    using E = const Entry&;
    switch (column) {
    case PointColumn::id:
        return {numbers("point"), [](E entry) { return count_cell(entry.point.id); }};
    case PointColumn::size:
        return {numbers("size"), [](E entry) {
                    return Cell{.text = format_shape(entry.point.setting.shape), .order = entry.place};
                }};
    case PointColumn::setting:
        return {{"setting"}, [](E entry) { return setting_cell(entry.point, entry.point.setting); }};
    case PointColumn::brief_setting:
        return {
            explained({"setting"}, "The second device's share of the work, or another way of doing it"),
            [](E entry) { return setting_cell(entry.point, entry.variety.reduced(entry.point.setting)); }};
    case PointColumn::outcome:
        return {{plan.devices.size() == 2 ? device_label(plan, 1) + " share" : "setting"},
                [](E entry) { return Cell{outcome_text(entry.point)}; }};
    case PointColumn::median:
        return {explained(numbers("median", "ms"), "The middle one of its timings"), median_cell, true};
    case PointColumn::interval:
        return {numbers("95% interval", "ms"), interval_cell, true};
    case PointColumn::spread:
        return {explained(numbers("95%"), "How precise the median is: half the width of its 95% interval"),
                [](E entry) { return spread_of(*entry.point.timing); }, true};
    case PointColumn::samples:
        return {numbers("samples"), samples_cell, true};
    case PointColumn::rate:
        return {numbers("rate", counts_integers(plan.precision) ? "GOP/s" : "GFLOP/s"), rate_cell, true};
    case PointColumn::to_best:
        return {explained(numbers("vs fastest"), "Its time divided by that of the best point of its size"),
                to_best_cell, true};
    case PointColumn::error:
        return {explained(numbers("error"), "How far the computed matrix is from the right one, relative to "
                                            "its size. It says nothing about the time."),
                error_cell};
    case PointColumn::status:
        return {{"status"}, status_cell};
    case PointColumn::remarks:
        break;
    }
    return {{"note"}, remarks_cell};
}

std::optional<Tone> tone_of(const Point& point) {
    if (analysis::is_faulty(point.status)) {
        return Tone::bad;
    }
    const bool is_doubtful = !point.labels.empty() || point.status == PointStatus::skipped;
    return is_doubtful ? std::optional(Tone::warning) : std::nullopt;
}

Emphasis emphasis_of(const Entry& entry) {
    if (entry.is_best) {
        return Emphasis::best;
    }
    return entry.point.status == PointStatus::imported ? Emphasis::imported : Emphasis::none;
}

Row row_for(const Entry& entry, const std::vector<Description>& descriptions) {
    std::vector<std::string> messages{entry.point.message, emulation_account(entry.point)};
    std::ranges::transform(entry.point.labels, std::back_inserter(messages), &Warning::message);
    if (const Baseline* baseline = find_baseline(entry.point.setting.strategy)) {
        messages.push_back(
            fmt::format("A baseline, which shows what you would get without Splitpoint: {}, on {} alone.",
                        baseline->title, baseline->needs));
    }
    if (entry.is_repeat) {
        messages.emplace_back("Measured again beside the points that were added later, as the machine may "
                              "have been faster or slower by then.");
    }
    Row row{.key = entry.point.id,
            .tip = joined(messages, "\n"),
            .tone = tone_of(entry.point),
            .emphasis = emphasis_of(entry)};
    for (const Description& each : descriptions) {
        row.cells.push_back(each.needs_time && !is_usable(entry.point) ? Cell{} : each.cell(entry));
    }
    return row;
}

} // namespace

Table points_table(const Run& run, const std::vector<analysis::Verdict>& verdicts,
                   const std::vector<PointColumn>& columns) {
    Table table;
    std::vector<Description> descriptions;
    for (const PointColumn column : columns) {
        table.columns.push_back(descriptions.emplace_back(description_of(column, run.plan)).column);
    }
    std::map<Shape, const analysis::Best*> bests;
    for (const analysis::Verdict& verdict : verdicts) {
        bests[verdict.shape] = verdict.best ? &*verdict.best : nullptr;
    }
    std::map<Shape, int> counts;
    for (const Point& point : run.points) {
        ++counts[point.setting.shape];
    }
    analysis::Variety variety;
    variety.include(run.points);
    for (const analysis::Curve& curve : analysis::curves_of(run.points)) {
        for (const Point* point : curve.points) {
            const analysis::Best* best = bests[point->setting.shape];
            const bool is_best =
                best != nullptr && best->point_id == point->id && counts[point->setting.shape] > 1;
            const bool is_repeat = point->status != PointStatus::imported &&
                                   std::ranges::any_of(curve.points, [&](const Point* other) {
                                       return other->id < point->id && other->setting == point->setting;
                                   });
            table.rows.push_back(row_for(
                {run.plan, *point, variety, best, is_best, is_repeat, table.rows.size()}, descriptions));
        }
    }
    return table;
}

Table brief_points_table(const Run& run, const std::vector<analysis::Verdict>& verdicts) {
    using enum PointColumn;
    Table table =
        points_table(run, verdicts, {size, brief_setting, median, spread, rate, to_best, error, status});
    // A view's sort arrow would cover a heading that stands to the right.
    table.columns.front().content = Content::label;
    return table;
}

Cell spread_of(const Timing& timing) {
    if (!timing.interval_s) {
        return {};
    }
    const double half = (timing.interval_s->high - timing.interval_s->low) / 2 / timing.median_s;
    return {.text = half < 1 ? fmt::format("±{:.1f}%", half * 100) : "wide", .order = half};
}

std::string outcome_text(const Point& point) {
    Shares ended;
    if (point.setting.strategy == Strategy::dynamic) {
        std::ranges::transform(point.work, std::back_inserter(ended), &DeviceWork::share);
    }
    return joined({setting_cell(point, point.setting).text,
                   ended.size() > 1 ? "ended at " + format_shares(ended) : "",
                   point.tile > 0 ? fmt::format("tile {}", point.tile) : ""});
}

} // namespace splitpoint::tables
