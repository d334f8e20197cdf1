#pragma once

#include "db/store.hpp"

#include <map>

namespace splitpoint::cli {

enum class Exit { ok = 0, failed = 1, bad_input = 2 };

/// What a command prints on standard output: one JSON document under --json, otherwise text.
struct Answer {
    std::string output;
    Exit exit = Exit::ok;
};

/// What the user typed, by the name of the parameter: `RUN`, `--sizes`.
class Call {
public:
    using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

    explicit Call(Values values) : values_(std::move(values)) {}

    [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
    [[nodiscard]] bool json() const { return has("--json"); }
    [[nodiscard]] std::vector<std::string> all(std::string_view name) const;
    /// Empty if it was not given.
    [[nodiscard]] std::string text(std::string_view name) const;

    /// Throws InputError if both were given.
    void forbid_together(std::string_view one, std::string_view other) const;

    /// Opened on first use, so that bad input and `devices` create no database.
    db::Store& store();

    /// From an id, `last` or `baseline`.
    RunId run_id(const std::string& word);
    /// Also from `tag:NAME`, among the runs that are deleted or those that are not.
    std::vector<RunId> run_ids(std::string_view name, bool deleted = false);

    /// The point that `--point` names.
    [[nodiscard]] const Point& point_in(const Run& run) const;

    /// Throws InputError if writing this file would destroy the database.
    void protect_database(const std::filesystem::path& output) const;

private:
    Values values_;
    std::optional<db::Store> store_;
};

struct Parameter {
    /// `rest` is the words after `--`, untouched.
    enum class Count { optional, required, any, one_or_more, rest };

    std::string name; ///< `--output`, or without dashes for a positional one. `-o,--output` adds a letter.
    std::string placeholder; ///< Empty for a flag that takes no value.
    std::string help;
    Count count = Count::optional;
};

struct Command {
    std::string name;
    std::string summary;
    std::vector<Parameter> parameters;
    std::vector<std::string> examples; ///< Without the program's name.
    Answer (*execute)(Call&) = nullptr;
};

Parameter run_parameter(Parameter::Count count = Parameter::Count::required);

std::vector<Command> measuring_commands();
std::vector<Command> queue_commands();
std::vector<Command> reading_commands();
std::vector<Command> export_commands();
std::vector<Command> chart_commands();
std::vector<Command> import_commands();
std::vector<Command> upkeep_commands();
std::vector<Command> probe_commands();
std::vector<Command> whatif_commands();
std::vector<Command> remote_commands();
std::vector<Command> exec_commands();
std::vector<Command> example_commands();

std::vector<Command> all_commands();

/// A line on standard error.
void tell(std::string_view message);

} // namespace splitpoint::cli
