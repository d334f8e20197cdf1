#include "app/window/hardware/describe.hpp"
#include "app/window/models/table_model.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/results/charts/parts.hpp"
#include "engine/results/whatif/problem.hpp"

#include <QString>
#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::hardware {
namespace {

std::optional<Interval> bar_of(const whatif::Contender& contender, whatif::Criterion criterion) {
    return contender.is_best_case ? std::nullopt : range_of(contender, criterion);
}

/// With a line from the axis, and a bar for its range.
void add_mark(plots::Chart& chart, const whatif::Contender& contender, whatif::Criterion criterion,
              const plots::Sample& mark) {
    const bool predicted = is_predicted(contender, criterion);
    const bool emulated = contender.is_emulated;
    const int colour = emulated ? (contender.is_runnable ? 2 : 3) : (predicted ? 1 : 0);
    const plots::Style style{colour, predicted ? plots::Line::dotted : plots::Line::solid,
                             emulated ? plots::Marker::diamond : plots::Marker::circle, predicted};
    const plots::Role role = predicted ? plots::Role::predicted : plots::Role::measured;
    chart.series.push_back(
        {role,
         {colour, style.line, plots::Marker::none},
         {{.x = chart.x.range.value_or(plots::Range()).low, .y = mark.y}, {.x = mark.x, .y = mark.y}}});
    if (const std::optional<Interval> bar = bar_of(contender, criterion)) {
        const plots::Style broad{colour, plots::Line::broad, plots::Marker::none};
        chart.series.push_back({role,
                                broad,
                                {{.x = bar->low, .y = mark.y, .tip = mark.tip},
                                 {.x = bar->high, .y = mark.y, .tip = mark.tip}}});
        if (contender.is_runnable) {
            plots::add_key(chart, emulated ? "emulation's range" : "the data sheet's range", broad);
        }
    }
    chart.series.push_back({role, style, {mark}});
    const char* basis = !contender.is_runnable   ? "in theory"
                        : contender.is_best_case ? "at best"
                                                 : (predicted ? "predicted" : "measured");
    plots::add_key(chart, fmt::format("{}{}", emulated ? "emulated, " : "", basis), style);
}

} // namespace

plots::Chart describe_ranking(const Plan& problem, const whatif::Ranking& ranking,
                              whatif::Criterion criterion) {
    constexpr qsizetype longest_name = 44;
    std::vector<std::pair<const whatif::Contender*, double>> drawn;
    for (const whatif::Contender& contender : ranking.contenders) {
        if (const auto figure = figure_of(contender, criterion);
            figure && std::ssize(drawn) < most_ranked_in_chart) {
            drawn.emplace_back(&contender, *figure);
        }
    }
    if (drawn.empty()) {
        return {.empty = "No device has this figure yet."};
    }
    double low = drawn.front().second;
    double high = low;
    for (const auto& entry : drawn) {
        for (const whatif::Contender* method : {entry.first, entry.first->emulated.get()}) {
            if (const auto figure = method != nullptr ? figure_of(*method, criterion) : std::nullopt) {
                const Interval span = bar_of(*method, criterion).value_or(Interval{*figure, *figure});
                low = std::min(low, span.low);
                high = std::max(high, span.high);
            }
        }
    }
    const bool by_value = criterion == whatif::Criterion::value;
    plots::Chart chart{
        .title = fmt::format("Devices by {}; {} is better", name_of(criterion), by_value ? "more" : "less"),
        .subtitle = fmt::format("{}; each device does {} once, alone.", format_problem(problem),
                                whatif::sizes_text(problem.sizes)),
        .x = criterion == whatif::Criterion::time
                 ? plots::time_axis("Time", std::min(high, 1000 * low))
                 : plots::Axis{.title = by_value ? "GFLOP/s for one unit of money" : "Energy (J)"},
        .y = {.range = plots::Range{0.4 - static_cast<double>(drawn.size()), 0.6}, .numbers = false}};
    chart.x.log = high > 20 * low;
    chart.x.range = chart.x.log ? plots::Range{low / 3, high * 1.5} : plots::Range{0, high * 1.05};
    const tables::Table table = ranking_table(ranking, criterion);
    for (double row = 0; const auto& [contender, figure] : drawn) {
        const std::string title = title_of(*contender, ranking);
        const std::vector<tables::Cell>& cells = table.rows[contender - ranking.contenders.data()].cells;
        const auto emulated = contender->emulated ? figure_of(*contender->emulated, criterion) : std::nullopt;
        const double apart = emulated ? 0.2 : 0;
        add_mark(chart, *contender, criterion,
                 {.x = figure,
                  .y = row + apart,
                  .tip = fmt::format("{}\n{}, {}, {}", title, time_text(*contender), rate_text(*contender),
                                     cells[whatif::RankingColumn::basis].text)});
        if (emulated) {
            add_mark(chart, *contender->emulated, criterion,
                     {.x = *emulated,
                      .y = row - apart,
                      .tip = fmt::format("{}, emulated\n{}, {}", title,
                                         cells[whatif::RankingColumn::emulated].text,
                                         rate_text(*contender->emulated))});
        }
        chart.y.ticks.insert(chart.y.ticks.begin(),
                             {row--, models::cut_short(title, longest_name).toStdString()});
    }
    if (drawn.size() == most_ranked_in_chart && ranking.contenders.size() > drawn.size()) {
        plots::add_remark(
            chart, fmt::format("The first {} of {} are drawn.", drawn.size(), ranking.contenders.size()));
    }
    return chart;
}

} // namespace splitpoint::hardware
