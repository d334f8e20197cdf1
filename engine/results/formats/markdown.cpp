#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/differences.hpp"
#include "engine/results/analysis/tradeoff.hpp"
#include "engine/results/formats/columns.hpp"
#include "engine/results/formats/export.hpp"
#include "engine/results/overview/table.hpp"
#include "engine/results/profile/tables.hpp"
#include "engine/results/profile/words.hpp"
#include "engine/results/tables/points.hpp"
#include "engine/results/tables/print.hpp"
#include "engine/results/tables/probes.hpp"
#include "engine/results/tables/tradeoff.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace splitpoint::formats {
namespace {

/// The run's number and name, what it measured, and where it came from.
std::string caption(const Run& run, const std::string& subject) {
    const std::string& name = run.annotation.name;
    const std::string text =
        joined({fmt::format("Run {}{}: {}", run.id, name.empty() ? "" : " (" + name + ")", subject),
                run.source.empty() ? "" : "imported from " + run.source,
                run.status == RunStatus::done ? "" : std::string(name_of(run.status))});
    const auto reason = untrusted_reason(run);
    return tables::markdown_text(text) + "." +
           (reason ? " **Untrusted:** " + tables::markdown_text(*reason) : "") + "\n\n";
}

std::string problem_of(const Run& run) {
    const bool unstated =
        std::ranges::count(run.warnings, analysis::unknown_precision_code, &Warning::code) > 0;
    std::string text = fmt::format("{}, {}", format_workload(run.plan),
                                   unstated ? "precision unknown" : name_of(run.plan.precision));
    if (!run.plan.devices.empty()) {
        text += fmt::format(" on {}", fmt::join(run.plan.devices, " + "));
    }
    if (run.plan.memory != MemoryMode::pinned) {
        text += fmt::format(", {} memory", name_of(run.plan.memory));
    }
    if (run.plan.device_memory_bytes > 0) {
        text += ", devices capped at " + format_bytes(run.plan.device_memory_bytes);
    }
    return text;
}

std::string tradeoff_markdown(const Run& run) {
    std::string answers;
    for (const analysis::TradeoffAnswer& answer : analysis::tradeoff_answers(run)) {
        answers += fmt::format("- Size {}. {}\n", format_shape(answer.shape),
                               tables::markdown_text(joined({answer.sentence + ".", answer.detail}, " ")));
    }
    return answers.empty() ? ""
                           : fmt::format("\nTime against error. {}\n\n{}\n{}",
                                         tables::markdown_text(tables::tradeoff_caption),
                                         markdown_of(tables::tradeoff_table(run)), answers);
}

} // namespace

std::string markdown_table(const Run& run) {
    if (run.profile) {
        const profiles::Account account{.profile = *run.profile};
        return caption(run, "profile of " + profiles::command_text(*run.profile)) +
               markdown_of(profiles::routines_table({&account, 1}));
    }
    if (run.plan.goal == Goal::probe) {
        const bool has_host = run.hardware && !run.hardware->host.empty();
        return caption(run, has_host ? "probes of " + run.hardware->host : "probes") +
               markdown_of(tables::probes_table({&run}));
    }
    using enum tables::PointColumn;
    return caption(run, problem_of(run)) +
           markdown_of(tables::points_table(run, analysis::verdicts_of(run),
                                            {size, setting, median, interval, rate, error, remarks})) +
           tradeoff_markdown(run);
}

std::string markdown_table(const std::vector<Run>& runs) {
    const overview::RunList list = overview::list_of(runs);
    if (!runs.empty() && runs.front().plan.goal == Goal::probe) {
        return fmt::format("Probes of {} runs.\n\n", runs.size()) + markdown_of(tables::probes_table(list));
    }
    const overview::Overview all = overview::overview_of(list);
    return tables::markdown_text(overview::caption_of(all)) + "\n\n" +
           markdown_of(overview::configurations_table(all));
}

} // namespace splitpoint::formats
