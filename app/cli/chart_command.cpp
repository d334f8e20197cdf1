#include "app/cli/command.hpp"
#include "app/cli/documents.hpp"
#include "app/services/selection/load_runs.hpp"
#include "engine/core/files/atomic_file.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/charts/figure.hpp"
#include "engine/results/charts/overview/choose.hpp"
#include "engine/results/charts/script.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::cli {
namespace {

std::string chart_views() {
    return joined({plots::view_names, overview::view_name});
}

/// `names` are in the order of the enumeration.
template <class Enum>
std::optional<Enum> chart_choice(const Call& call, std::string_view flag, const std::string& names) {
    if (!call.has(flag)) {
        return std::nullopt;
    }
    const std::vector<std::string_view> known = split_at(names, ",");
    const auto found = std::ranges::find(known, lower_case(call.text(flag)));
    if (found == known.end()) {
        throw InputError(
            fmt::format("unknown {} {}; choose from {}", flag.substr(2), in_quotes(call.text(flag)), names));
    }
    return static_cast<Enum>(found - known.begin());
}

plots::Chart asked_chart(Call& call, const std::vector<RunId>& ids) {
    call.forbid_together("--log", "--linear");
    plots::ChartOptions options{.metric = chart_choice<plots::Metric>(call, "--metric", plots::metric_names),
                                .predictions = !call.has("--no-predictions")};
    if (call.has("--log") || call.has("--linear")) {
        options.scale = call.has("--log") ? plots::Scale::log : plots::Scale::linear;
    }
    if (call.has("--only")) {
        options.only_size = parse_shape(call.text("--only"));
    }
    std::optional<overview::ChartRequest> asked;
    if (lower_case(call.text("--view")) != overview::view_name) {
        options.view = chart_choice<plots::View>(call, "--view", chart_views());
    } else if (options.metric == plots::Metric::relative) {
        throw InputError("an overview has no metric 'relative'; choose from time, gflops");
    } else {
        asked = {options.metric == plots::Metric::gflops ? overview::Measure::rate : overview::Measure::time};
    }
    if (call.has("--point")) {
        options.view = options.view.value_or(plots::View::timeline);
        if (asked || options.view != plots::View::timeline) {
            throw InputError("--point belongs to the view timeline");
        }
    }
    const bool traced = options.view == plots::View::timeline;
    const std::vector<Run> runs =
        load_runs(call.store(), ids, traced ? db::Timelines::load : db::Timelines::skip);
    if (std::ranges::any_of(runs, [](const Run& run) { return run.plan.goal == Goal::probe; })) {
        throw InputError("probes are drawn by the other program: splitpoint --chart RUN -o FILE");
    }
    if (call.has("--point")) {
        options.point = call.point_in(runs.front()).id;
    }
    return overview::chart_of_points(runs, asked, options);
}

Answer chart_command(Call& call) {
    const std::string file = call.text("--output");
    if (file == "-" ? call.json() : !file.ends_with(".py")) {
        throw InputError(file == "-" ? "--json and -o - both need standard output"
                                     : "this command writes a script for matplotlib, whose name ends in .py; "
                                       "for a picture, run that, or use: splitpoint --chart RUN -o FILE");
    }
    const std::vector<RunId> ids = distinct_runs(call.run_ids("RUN"));
    const plots::Chart described = asked_chart(call, ids);
    if (!described.empty.empty()) {
        throw InputError(described.empty);
    }
    const plots::Chart chart = plots::presented(described, {});
    const std::string script = plots::matplotlib_script(chart, plots::rough_draft(chart));
    if (file == "-") {
        return {script};
    }
    call.protect_database(file);
    formats::write_file(file, script);
    if (!call.has("--quiet")) {
        tell(fmt::format("Wrote {}, which draws the chart when Python runs it", file));
    }
    return {call.json() ? export_document(ids, file) : ""};
}

} // namespace

std::vector<Command> chart_commands() {
    return {{"chart",
             "Write the chart of runs as a Python script that draws it with matplotlib",
             {run_parameter(Parameter::Count::one_or_more),
              {"-o,--output", "FILE", "Ending in .py; - for standard output", Parameter::Count::required},
              {"--view", "VIEW", chart_views() + "; what suits the runs if not given"},
              {"--metric", "METRIC", plots::metric_names},
              {"--log", "", "A logarithmic axis for the metric"},
              {"--linear", "", "A linear one; the values decide if neither is given"},
              {"--only", "SIZE", "Draw one size"},
              {"--point", "ID", "The timeline's point; the best of the largest size if not given"},
              {"--no-predictions", "", "Leave out what the cost model predicts"}},
             {"chart last -o curves.py", "chart 3 5 --metric gflops -o both.py"},
             chart_command}};
}

} // namespace splitpoint::cli
