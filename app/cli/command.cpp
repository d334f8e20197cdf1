#include "app/cli/command.hpp"

#include "app/cli/overview_command.hpp"
#include "app/cli/program_commands.hpp"
#include "app/services/session/run_named.hpp"
#include "db/location.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <limits>

namespace splitpoint::cli {

std::vector<std::string> Call::all(std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? std::vector<std::string>{} : found->second;
}

std::string Call::text(std::string_view name) const {
    const auto given = all(name);
    return given.empty() ? "" : given.back();
}

void Call::forbid_together(std::string_view one, std::string_view other) const {
    if (has(one) && has(other)) {
        throw InputError(fmt::format("give {} or {}, not both", one, other));
    }
}

db::Store& Call::store() {
    return store_ ? *store_ : store_.emplace(db::database_path(text("--db")));
}

RunId Call::run_id(const std::string& word) {
    return run_named(store(), word);
}

std::vector<RunId> Call::run_ids(std::string_view name, bool deleted) {
    return runs_named(store(), all(name), deleted);
}

const Point& Call::point_in(const Run& run) const {
    const auto id =
        static_cast<int>(parse_integer(text("--point"), "a point's id", 0, std::numeric_limits<int>::max()));
    const Point* point = analysis::point_with_id(run.points, id);
    if (point == nullptr) {
        throw InputError(fmt::format("run {} has no point {}", run.id, id));
    }
    return *point;
}

void Call::protect_database(const std::filesystem::path& output) const {
    std::error_code absent;
    if (std::filesystem::equivalent(output, db::database_path(text("--db")), absent)) {
        throw InputError(
            fmt::format("{} is the database of runs; choose another file", printable(output.string())));
    }
}

Parameter run_parameter(Parameter::Count count) {
    return {"RUN", "",
            count == Parameter::Count::one_or_more
                ? "An id that `list` shows, last, baseline, or tag:NAME for all runs with that tag"
                : "An id that `list` shows, last, or baseline",
            count};
}

std::vector<Command> all_commands() {
    std::vector<Command> commands;
    for (const auto group :
         {measuring_commands, queue_commands, remote_commands, probe_commands, reading_commands,
          overview_commands, whatif_commands, export_commands, chart_commands, import_commands,
          program_commands, exec_commands, upkeep_commands, example_commands}) {
        std::ranges::move(group(), std::back_inserter(commands));
    }
    return commands;
}

void tell(std::string_view message) {
    std::fputs((printable(message) + "\n").c_str(), stderr);
}

} // namespace splitpoint::cli
