#include "engine/results/overview/table.hpp"

#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/emulated.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/overview/warnings.hpp"
#include "engine/results/tables/points.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::overview {
namespace {

using tables::Cell;
using tables::Tone;

Cell verdict_cell(const Run& run, const Configuration& configuration) {
    const analysis::Verdict& verdict = configuration.verdict;
    if (configuration.best == nullptr) {
        return {.text = run.annotation.untrusted ? "untrusted" : "no result", .tone = Tone::muted};
    }
    Cell cell{brief_verdict(run, verdict)};
    if (verdict.kind == analysis::VerdictKind::split && verdict.gain) {
        cell.text += ", " + analysis::factor_text(verdict.gain->value) + " faster";
        cell.tone = Tone::good;
    }
    return cell;
}

/// The best share, verdict, time, interval and rate.
std::vector<Cell> result_cells(const Run& run, const Configuration& configuration) {
    const Point* best = configuration.best;
    if (best == nullptr || !best->timing) {
        return {{}, verdict_cell(run, configuration), {}, {}, {}};
    }
    const Timing& timing = *best->timing;
    Cell share{.text = printable(tables::outcome_text(*best)), .order = share_of(*best)};
    if (const auto& tied = configuration.verdict.tied; tied && tied->low < tied->high) {
        share.tip = fmt::format("The shares from {} to {} cannot be told from it.", format_share(tied->low),
                                format_share(tied->high));
    }
    return {share,
            verdict_cell(run, configuration),
            {.text = format_seconds(timing.median_s), .order = timing.median_s},
            tables::spread_of(timing),
            {.text = format_rate(run.plan, method_that_ran(*best), timing.gflops), .order = timing.gflops}};
}

Cell note_cell(const Run& run, const Configuration& configuration) {
    const auto faulty = std::ranges::count_if(run.points, [&](const Point& point) {
        return analysis::is_faulty(point.status) && point.setting.shape == configuration.verdict.shape;
    });
    std::vector<std::string> words = doubts_about(run);
    words.push_back(faulty > 0 ? fmt::format("{} wrong or failed", faulty) : "");
    std::vector<std::string> reasons{run.message};
    for (const Warning& warning : run.warnings) {
        reasons.push_back(warning.message);
    }
    if (configuration.best != nullptr) {
        for (const Warning& label : configuration.best->labels) {
            words.push_back(printable(label.code));
            reasons.push_back(label.message);
        }
    }
    const std::string doubts = joined(words);
    return {.text = joined({doubts, run.source.empty() ? "" : "imported"}),
            .tip = joined(reasons, "\n"),
            .tone = doubts.empty() ? Tone::muted : Tone::warning};
}

} // namespace

std::string brief_verdict(const Run& run, const analysis::Verdict& verdict) {
    if (verdict.kind != analysis::VerdictKind::single) {
        return std::string(name_of(verdict.kind));
    }
    const std::string device = analysis::device_phrase(run, verdict.device.value_or(0));
    return device.substr(device.starts_with("the ") ? 4 : 0) + " alone";
}

tables::Table configurations_table(const Overview& overview, std::size_t most_columns) {
    const bool names_differ = std::ranges::any_of(overview.runs, [&](const Run* run) {
        return run->annotation.name != overview.runs.front()->annotation.name;
    });
    // The run's number tells repeats apart, and they are the last factor.
    const std::size_t settings =
        overview.factors.size() - std::ranges::count(overview.factors, repeat_key, &Factor::key);
    const bool folded = settings + (names_differ ? 1 : 0) > most_columns;
    const std::size_t shown = folded ? 0 : settings;
    tables::Table table{.columns = {{"run", tables::Content::label}}};
    if (folded || names_differ) {
        table.columns.push_back({folded ? "settings" : "name"});
    }
    for (const Factor& factor : std::span(overview.factors).first(shown)) {
        table.columns.push_back({factor.title});
    }
    table.columns.insert(table.columns.end(), {{"best share"},
                                               {"verdict"},
                                               tables::numbers("time"),
                                               tables::numbers("95%"),
                                               tables::numbers("rate"),
                                               {"note"}});
    for (const Configuration& configuration : overview.configurations) {
        const Run& run = *overview.runs[configuration.run];
        tables::Row row{
            .cells = {{.text = std::to_string(run.id), .order = run.id}},
            .key = static_cast<int>(table.rows.size()),
            .tip = joined({configuration.verdict.sentence + ".", configuration.verdict.detail}, " ")};
        if (folded || names_differ) {
            row.cells.push_back({joined({names_differ ? printable(run.annotation.name) : "",
                                         folded ? words_for(overview, configuration) : ""},
                                        ": ")});
        }
        for (std::size_t factor = 0; factor < shown; ++factor) {
            const int level = configuration.levels[factor];
            row.cells.push_back({.text = overview.factors[factor].levels[level].text, .order = level});
        }
        std::ranges::move(result_cells(run, configuration), std::back_inserter(row.cells));
        row.cells.push_back(note_cell(run, configuration));
        if (configuration.best != nullptr && configuration.best->status == PointStatus::imported) {
            row.emphasis = tables::Emphasis::imported;
        }
        table.rows.push_back(std::move(row));
    }
    return table;
}

} // namespace splitpoint::overview
