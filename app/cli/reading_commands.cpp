#include "app/cli/command.hpp"
#include "app/cli/documents.hpp"
#include "app/cli/overview_command.hpp"
#include "app/cli/program_commands.hpp"
#include "app/cli/reports.hpp"
#include "app/cli/whatif_reports.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/formats/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace splitpoint::cli {
namespace {

db::RunFilter filter_from(const Call& call) {
    call.forbid_together("--trusted", "--untrusted");
    const auto given = [&](const char* flag, auto parse) {
        return call.has(flag) ? std::optional(parse(call.text(flag))) : std::nullopt;
    };
    const auto as_is = [](std::string text) { return text; };
    db::RunFilter filter;
    for (const std::string& word : call.all("WORDS")) {
        filter.text += word + " ";
    }
    filter.tag = given("--tag", as_is);
    filter.status = given("--status", parse_name<RunStatus>);
    filter.host = given("--host", as_is);
    filter.workload = given("--workload", as_is);
    filter.precision = given("--precision", parse_name<Precision>);
    filter.size = given("--size", parse_shape);
    filter.limit = given("--limit", [](const std::string& text) {
        return static_cast<int>(parse_integer(text, "limit", 1, std::numeric_limits<int>::max()));
    });
    if (call.has("--trusted") || call.has("--untrusted")) {
        filter.trusted = call.has("--trusted");
    }
    filter.deleted = call.has("--deleted");
    return filter;
}

Answer list_command(Call& call) {
    const db::RunFilter filter = filter_from(call);
    const auto runs = call.store().list(filter);
    if (runs.empty() && !call.json()) {
        tell(call.store().list({.limit = 1}).empty() && !filter.deleted
                 ? "There are no runs yet. Try `splitpoint-cli run --preset first-look`."
                 : "No run matches.");
    }
    return {call.json() ? list_document(runs) : labelled_list_report(call.store(), runs)};
}

Answer show_command(Call& call) {
    call.forbid_together("--point", "--details");
    const RunId id = call.run_id(call.text("RUN"));
    const Run run = call.store().load(id, call.json() && !call.has("--point") ? db::Timelines::skip
                                                                              : db::Timelines::load);
    if (call.has("--point")) {
        const Point& point = call.point_in(run);
        return {call.json() ? point_document(run, point) : point_report(run, point)};
    }
    if (call.json()) {
        return {formats::run_document(run)};
    }
    return {run_report(run, call.has("--details") ? Detail::points : Detail::setup)};
}

double least_slowdown(const Call& call) {
    try {
        return call.has("--slowdown") ? parse_share(call.text("--slowdown")) : analysis::usual_least_slowdown;
    } catch (const InputError&) {
        throw InputError(fmt::format("{} is not a slowdown; write a fraction up to 1, such as 5% or 0.05",
                                     in_quotes(call.text("--slowdown"))));
    }
}

Answer compare_probes(Call& call, const std::vector<RunId>& ids) {
    std::vector<Run> runs{call.store().load(ids.front())};
    std::vector<metrics::ProbeComparison> comparisons;
    runs.reserve(ids.size()); // The comparisons point into them.
    Answer answer;
    for (const RunId id : std::span(ids).subspan(1)) {
        runs.push_back(call.store().load(id, db::Timelines::skip));
        const auto& comparison = comparisons.emplace_back(metrics::compare(runs.front(), runs.back()));
        if (!call.has("--fail-on-slowdown")) {
            continue;
        }
        if (std::ranges::none_of(comparison.changes, [](const metrics::MetricChange& change) {
                return change.change && change.ratio.interval;
            })) {
            throw InputError(
                fmt::format("runs {} and {} have no rate or latency with an interval in common, so "
                            "a slowdown cannot be ruled out",
                            ids.front(), id));
        }
        if (comparison.has_slowdown(least_slowdown(call))) {
            tell(fmt::format("Run {} has a slowdown against run {}", id, ids.front()));
            answer.exit = Exit::failed;
        }
    }
    answer.output = call.json() ? probe_comparison_document(runs, comparisons, least_slowdown(call))
                                : probe_comparison_report(runs, comparisons);
    return answer;
}

Answer compare_command(Call& call) {
    std::vector<RunId> ids = call.run_ids("RUN");
    if (ids.size() == 1) {
        const auto pinned = call.store().baseline();
        if (!pinned) {
            throw InputError("name two runs or more, or pin a baseline with `splitpoint-cli baseline RUN`");
        }
        ids.insert(ids.begin(), *pinned);
    }
    if (std::ranges::any_of(
            ids, [&](RunId id) { return call.store().summary(id).workload == db::probe_workload; })) {
        return compare_probes(call, ids);
    }
    if (std::ranges::any_of(
            ids, [&](RunId id) { return call.store().summary(id).workload == profile_workload; })) {
        return compare_profiles(call, ids);
    }
    const Run baseline = call.store().load(ids.front(), db::Timelines::skip);
    const bool gate = call.has("--fail-on-slowdown");
    std::vector<ComparedRun> others;
    Answer answer;
    for (const RunId id : std::span(ids).subspan(1)) {
        const Run other = call.store().load(id, db::Timelines::skip);
        const auto& comparison =
            others.emplace_back(ComparedRun{id, other.annotation.name, analysis::compare(baseline, other)})
                .comparison;
        if (gate && comparison.points.empty() && comparison.optima.empty()) {
            throw InputError(fmt::format(
                "runs {} and {} have no measured size in common, so a slowdown cannot be ruled out",
                baseline.id, id));
        }
        const auto has_interval = [](const auto& change) { return change.ratio.interval.has_value(); };
        if (gate && comparison.broken == 0 && std::ranges::none_of(comparison.points, has_interval) &&
            std::ranges::none_of(comparison.optima, has_interval)) {
            throw InputError(fmt::format("runs {} and {} have no ratio with an interval, so a slowdown "
                                         "cannot be ruled out; each needs 3 samples a point",
                                         baseline.id, id));
        }
        if (gate && analysis::has_slowdown(comparison, least_slowdown(call))) {
            tell(fmt::format("Run {} has {} against run {}", id,
                             comparison.broken > 0 ? "new wrong or failed points" : "a slowdown",
                             baseline.id));
            answer.exit = Exit::failed;
        } else if (gate) {
            const auto may_be_slower = [&](const auto& change) {
                return change.ratio.interval && change.ratio.interval->high > 1 + least_slowdown(call);
            };
            if (std::ranges::any_of(comparison.points, may_be_slower) ||
                std::ranges::any_of(comparison.optima, may_be_slower)) {
                tell(fmt::format("Run {} passes, but its intervals are too wide to rule out a slowdown of {} "
                                 "at every point",
                                 id, format_share(least_slowdown(call))));
            }
        }
    }
    answer.output = call.json() ? comparison_document(baseline, others, least_slowdown(call))
                                : comparison_report(baseline, others);
    return answer;
}

} // namespace

std::vector<Command> reading_commands() {
    using Count = Parameter::Count;
    return {
        {"list",
         "List stored runs, the latest first",
         {{"WORDS", "", "Each must occur in the name, tags, notes, source, host or devices", Count::any},
          {"--tag", "TAG", "With this tag"},
          {"--status", "STATUS", "running, done, stopped, interrupted or failed"},
          {"--size", "SIZE", "With a measured point of this size"},
          {"--precision", "NAME", "In this precision"},
          {"--workload", "NAME", "Of this workload; probe for runs of probes, program for profiles"},
          {"--host", "NAME", "Measured on this machine"},
          {"--trusted", "", "Leave out untrusted runs"},
          {"--untrusted", "", "Only untrusted runs"},
          {"--deleted", "", "Those that `undelete` can bring back"},
          {"--limit", "N", "Only the latest N"}},
         {"list", "list H100 --precision f32 --size 4096"},
         list_command},
        {"show",
         "Show a run: its verdicts, points, warnings and hardware",
         {run_parameter(),
          {"--point", "ID", "One point: what each device did, bytes moved, the bottleneck"},
          {"--details", "",
           "The same for every point; of probes, what each figure means; of a profile, every shape"}},
         {"show last", "show 12 --point 15"},
         show_command},
        {"compare",
         "Compare runs with the first one, or one run with the pinned baseline",
         {run_parameter(Count::one_or_more),
          {"--fail-on-slowdown", "", "Exit with 1 if a run is surely slower, as a whole or at one point"},
          {"--slowdown", "FRACTION", "The least slowdown that matters [10%]"}},
         {"compare 12 13 14", "compare last --fail-on-slowdown --slowdown 5%"},
         compare_command},
    };
}

} // namespace splitpoint::cli
