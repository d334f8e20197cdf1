#include "app/cli/whatif_reports.hpp"

#include "app/cli/reports.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/tables/print.hpp"
#include "engine/results/whatif/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace splitpoint::cli {
namespace {

using tables::numbers;
using tables::Table;

std::string lines_of(const std::vector<std::string>& sentences) {
    std::string text;
    for (const std::string& sentence : sentences) {
        text += printable(sentence) + "\n";
    }
    return text;
}

/// `text_of` may shorten a figure.
Table cards_table(const std::vector<whatif::Card>& cards, std::string (*text_of)(const std::string&)) {
    Table table{.columns = {{"name"}}};
    for (const whatif::CardField& field : whatif::card_fields()) {
        table.columns.push_back(numbers(field.key));
    }
    for (const whatif::Card& card : cards) {
        std::vector<std::string> cells{card.name};
        for (const whatif::CardField& field : whatif::card_fields()) {
            cells.push_back(text_of(field.get(card)));
        }
        table.add(cells);
    }
    return table;
}

std::string curve_table(const std::vector<Outlook>& outlooks) {
    Table table{.columns = {numbers("size"), numbers("GPU share"), numbers("stored, predicted"),
                            numbers("changed, predicted"), numbers("emulated, predicted")}};
    for (const auto& [stored, changed, emulated] : outlooks) {
        for (int step = 0; step <= 16; ++step) {
            const double share = step / 16.0;
            table.add({format_shape(changed.shape), format_share(share), time_text(stored, share),
                       time_text(changed, share),
                       emulated && emulated->forecast ? time_text(*emulated->forecast, share) : ""});
        }
    }
    return terminal_text(table);
}

} // namespace

std::vector<std::string> assumptions_of(const whatif::MeasuredMachine& machine,
                                        const whatif::Changes& changes,
                                        const std::vector<Outlook>& outlooks) {
    std::vector<std::string> notes = assumptions(machine, changes);
    for (const Outlook& outlook : outlooks) {
        if (outlook.emulated && outlook.emulated->forecast) {
            notes.push_back(outlook.emulated->assumption);
            break;
        }
    }
    return notes;
}

std::string whatif_report(const whatif::MeasuredMachine& machine, const whatif::Changes& changes,
                          const std::vector<Outlook>& outlooks, bool curves) {
    Table figures{.columns = {{""}, {"stored"}, {"changed"}}};
    const auto card_name = [](const auto& card) { return card ? card->name : "none"; };
    figures.add({"GPU", card_name(machine.card), changes.card ? changes.card->name : ""});
    for (const whatif::Knob& knob : whatif::knobs()) {
        const std::string before = knob.get(machine, {});
        const std::string after = knob.get(machine, changes);
        if (!after.empty()) {
            figures.add({knob.label, before, after == before ? "" : after});
        }
    }
    Table answers;
    std::string obstacle; // The same one is named once.
    for (const auto& [stored, changed, emulated] : outlooks) {
        answers.add({format_shape(changed.shape), "predicted", answer(changed, stored, changes)});
        if (const std::string why = reason(changed); !why.empty()) {
            answers.add({"", "", why});
        }
        if (emulated &&
            (emulated->forecast || std::exchange(obstacle, emulated->obstacle) != emulated->obstacle)) {
            answers.add({"", emulated->forecast ? "predicted" : "", emulated->sentence});
        }
    }
    const std::string title =
        fmt::format("Predicted, not measured: {} ({}), {}.",
                    machine.run > 0 ? fmt::format("the machine of run {}", machine.run) : "an empty machine",
                    format_problem(machine.plan),
                    changes == whatif::Changes() ? "unchanged" : "with " + describe(changes));
    return joined({lines_of({title}) + terminal_text(figures, "  "), curves ? curve_table(outlooks) : "",
                   terminal_text(answers), lines_of(assumptions_of(machine, changes, outlooks))},
                  "\n");
}

std::string ranking_report(const Plan& problem, const whatif::Ranking& ranking, whatif::Criterion criterion) {
    const std::string title = fmt::format(
        "{}: each device does {} once, alone. {} what is predicted.", format_problem(problem),
        whatif::sizes_text(problem.sizes),
        std::ranges::any_of(ranking.contenders, &whatif::Contender::is_best_case) ? "≈, ≥ and ≤ mark"
                                                                                  : "≈ marks");
    const std::string emulated = emulated_verdict(ranking, criterion);
    return joined({ranking.contenders.empty() ? "" : lines_of({title}),
                   terminal_text(ranking_table(ranking, criterion)),
                   lines_of({verdict(ranking, criterion)}) + (emulated.empty() ? "" : lines_of({emulated})) +
                       lines_of(ranking.assumptions) + lines_of(ranking.left_out)},
                  "\n");
}

std::string cards_report(const std::vector<whatif::Card>& cards) {
    return terminal_text(cards_table(cards, [](const std::string& text) { return text; }));
}

std::string catalogue_report(const std::vector<whatif::Card>& cards) {
    constexpr std::size_t most_with_sources = 3;
    const Table table = cards_table(cards, [](const std::string& text) {
        return text.ends_with("OP/s") ? text.substr(0, text.find(' ')) : text;
    });
    std::vector<std::string> sources;
    for (const whatif::Card& card : cards) {
        sources.push_back(fmt::format("Sources for the {} {}\n", card.maker, card.name));
        for (const std::string_view line : split_at(card.source, "\n")) {
            sources.back() += fmt::format("  {}\n", line);
        }
    }
    return joined({terminal_text(table),
                   "Peaks are in TFLOP/s or TOP/s, without sparsity. Prices are yours to enter.\n",
                   cards.size() <= most_with_sources
                       ? joined(sources, "\n")
                       : "`card --catalogue NAME` shows where a card's figures come from.\n"},
                  "\n");
}

std::string probe_comparison_report(const std::vector<Run>& runs,
                                    const std::vector<metrics::ProbeComparison>& comparisons) {
    const std::string before = fmt::format("run {}", runs.front().id);
    std::vector<std::string> parts;
    for (std::size_t index = 0; index < comparisons.size(); ++index) {
        const metrics::ProbeComparison& comparison = comparisons[index];
        const Run& other = runs[index + 1];
        const std::string after = fmt::format("run {}", other.id);
        Table changes{.columns = {{"device"},
                                  {"figure"},
                                  numbers(before),
                                  numbers(after),
                                  {"ratio (95% interval)"},
                                  {"change"}}};
        for (const auto& [metric, was, is, ratio, change] : comparison.changes) {
            changes.add({was->device == is->device ? was->device : was->device + " to " + is->device,
                         metric.title, metrics::format_value(was->value.value_or(0), was->unit),
                         metrics::format_value(is->value.value_or(0), is->unit), analysis::ratio_text(ratio),
                         change ? std::string(name_of(*change)) : ""});
        }
        parts.push_back(comparison_text(run_title(other.id, other.annotation.name), before, after,
                                        comparison.sentence, comparison.differences));
        parts.insert(parts.end(), {terminal_text(changes), warnings_text(comparison.warnings)});
    }
    return joined(parts, "\n");
}

} // namespace splitpoint::cli
