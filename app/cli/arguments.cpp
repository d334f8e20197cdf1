#include "app/cli/arguments.hpp"

#include "engine/plan/format.hpp"
#include "engine/types/input_error.hpp"
#include "engine/types/version.hpp"

#include <CLI/CLI.hpp>

namespace splitpoint::cli {
namespace {

using Count = Parameter::Count;

void declare(CLI::App& app, const Parameter& parameter) {
    const bool positional = !parameter.name.starts_with('-');
    if (!positional && parameter.placeholder.empty()) {
        app.add_flag(parameter.name)->description(parameter.help)->disable_flag_override();
        return;
    }
    CLI::Option* option =
        app.add_option(parameter.name)->description(parameter.help)->type_name(parameter.placeholder);
    option->required(parameter.count == Count::required || parameter.count == Count::one_or_more);
    if (parameter.count == Count::any || parameter.count == Count::one_or_more) {
        option->take_all();
        if (positional) {
            option->expected(1, -1)->allow_extra_args();
        }
    }
}

void declare_common(CLI::App& app) {
    declare(app, {"--db", "FILE", "The database of runs; else SPLITPOINT_DB, else the XDG data folder"});
    declare(app, {"--json", "", "Print one JSON document, also for an error"});
    declare(app, {"-q,--quiet", "", "Show no progress"});
}

std::string examples_text(const std::vector<std::string>& examples) {
    std::string text = "Examples:";
    for (const std::string& example : examples) {
        text += "\n  splitpoint-cli " + example;
    }
    return text;
}

void collect(const CLI::App& app, Call::Values& values) {
    for (const CLI::Option* option : app.get_options()) {
        if (option->count() > 0) {
            values[option->get_name()] = option->results();
        }
    }
}

} // namespace

Answer dispatch(const std::vector<Command>& commands, std::vector<std::string> words) {
    CLI::App app("Finds how to divide a matrix product between CPU and GPU, how sure that is, and why.",
                 "splitpoint-cli");
    app.get_formatter()->column_width(28);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.set_version_flag("--version", "splitpoint-cli " + std::string(product_version()));
    declare_common(app);
    for (const Command& command : commands) {
        CLI::App* subcommand = app.add_subcommand(command.name, command.summary)->group("Commands");
        for (const Parameter& parameter : command.parameters) {
            declare(*subcommand, parameter);
        }
        declare_common(*subcommand);
        subcommand->footer(examples_text(command.examples));
    }
    app.require_subcommand(0, 1)->allow_extras();
    app.footer(examples_text({"devices", "run --preset first-look", "find --sizes 4096",
                              "export last -o points.csv", "run --help"}) +
               "\n\nExit status: 0 on success, 1 for a failed, wrong or unfinished run, 2 for bad input.");

    std::ranges::reverse(words);
    try {
        app.parse(words);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text, text);
        return {text.str()};
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + "; see --help");
    }
    if (const auto unknown = app.remaining(); !unknown.empty() && unknown.front() != "--") {
        throw InputError(
            std::string(unknown.front().starts_with('-') ? "unknown option " : "unknown command ") +
            in_quotes(unknown.front()) + "; see splitpoint-cli --help");
    }
    for (const Command& command : commands) {
        if (const CLI::App* chosen = app.get_subcommand(command.name); chosen->parsed()) {
            Call::Values values;
            collect(app, values);
            collect(*chosen, values);
            Call call(std::move(values));
            return command.execute(call);
        }
    }
    std::fputs(app.help().c_str(), stderr);
    throw InputError("name a command");
}

} // namespace splitpoint::cli
