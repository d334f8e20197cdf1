#include "app/cli/arguments.hpp"
#include "app/cli/manual.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/presets/presets.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::cli {
namespace {

/// A parameter, as a shell needs to know it.
struct Completion {
    std::vector<std::string> flags; ///< None for a positional one.
    std::string help;
    bool has_value = false;
    bool is_file = false;
    bool is_program = false;
    std::string choices; ///< Separated by spaces.
};

template <class Enum>
std::string choices_of() {
    std::vector<std::string> names;
    for (const Enum value : all_values<Enum>()) {
        names.emplace_back(name_of(value));
    }
    return joined(names, " ");
}

std::string choices_for(const std::string& parameter) {
    static const std::map<std::string, std::string> known = [] {
        std::vector<std::string> workloads;
        std::ranges::transform(workload_kinds(), std::back_inserter(workloads),
                               [](const WorkloadKind& kind) { return std::string(kind.name); });
        return std::map<std::string, std::string>{{"--workload", joined(workloads, " ")},
                                                  {"--precision", choices_of<Precision>()},
                                                  {"--strategy", choices_of<Strategy>()},
                                                  {"--memory", choices_of<MemoryMode>()},
                                                  {"--preset", joined(preset_ids(), " ")},
                                                  {"RUN", "last baseline"},
                                                  {"ACTION", "list start move remove retry clear"},
                                                  {"SHELL", "bash zsh fish"},
                                                  {"--methods", choices_of<Method>()}};
    }();
    const auto found = known.find(parameter);
    return found == known.end() ? "" : found->second;
}

std::vector<Completion> completions_of(const Command& command) {
    std::vector<Parameter> parameters = command.parameters;
    std::ranges::copy(common_parameters(), std::back_inserter(parameters));
    parameters.push_back({"-h,--help", "", "Show the command's help"});
    std::vector<Completion> completions;
    for (const auto& [name, placeholder, help, count] : parameters) {
        const bool is_option = name.starts_with('-');
        const std::string choices = choices_for(name);
        completions.push_back(
            {.flags = is_option ? split_list(name) : std::vector<std::string>{},
             .help = help,
             .has_value = !is_option || !placeholder.empty(),
             .is_file = is_option ? placeholder == "FILE" || placeholder == "DIR" : choices.empty(),
             .is_program = count == Parameter::Count::rest,
             .choices = choices});
    }
    return completions;
}

/// With a backslash before each of the `special` characters.
std::string backslashed(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char letter : text) {
        escaped += special.find(letter) == std::string_view::npos ? "" : "\\";
        escaped += letter;
    }
    return escaped;
}

std::string bash_case(const Command& command) {
    std::vector<std::string> flags;
    std::string by_flag;
    std::string positional;
    for (const Completion& each : completions_of(command)) {
        std::ranges::copy(each.flags, std::back_inserter(flags));
        const std::string offer = each.is_program ? "program=1"
                                  : each.is_file  ? "words= files=1"
                                                  : fmt::format("words='{}' files=", each.choices);
        if (each.flags.empty()) {
            positional = positional.empty() ? offer : positional;
        } else if (each.has_value) {
            by_flag += fmt::format("        {}) {} ;;\n", joined(each.flags, " | "), offer);
        }
    }
    return fmt::format("    {})\n        options='{}'\n        case $previous in\n{}        *) {} ;;\n       "
                       " esac\n        ;;\n",
                       command.name, joined(flags, " "), by_flag,
                       positional.empty() ? "words=$options" : positional);
}

std::string bash_script(const std::vector<Command>& commands) {
    std::vector<std::string> names;
    std::string cases;
    for (const Command& command : commands) {
        names.push_back(command.name);
        cases += bash_case(command);
    }
    return fmt::format(R"sh(_splitpoint_cli() {{
    local current=$2 previous=$3 commands='{}'
    local command='' options='--help --version' words='' files='' program='' index
    for ((index = 1; index < COMP_CWORD; index++)); do
        if [[ ${{COMP_WORDS[index]}} == -- ]] && declare -F _command_offset >/dev/null; then
            _command_offset $((index + 1))
            return
        elif [[ -z $command && " $commands " == *" ${{COMP_WORDS[index]}} "* ]]; then
            command=${{COMP_WORDS[index]}}
        fi
    done
    case $command in
{}    *) if [[ $previous == --db ]]; then files=1; else words=$commands; fi ;;
    esac
    if [[ $current == -* ]]; then
        words=$options files=
    elif [[ -n $program ]]; then
        words="-- $options"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    if [[ -n $files ]]; then
        compopt -o default 2>/dev/null
    fi
}}
complete -F _splitpoint_cli splitpoint-cli
)sh",
                       joined(names, " "), cases);
}

std::string zsh_script(const std::vector<Command>& commands) {
    const auto quoted = [](const std::string& text) { return '"' + backslashed(text, "\\\"$`") + '"'; };
    std::string names;
    std::string cases;
    for (const Command& command : commands) {
        names += fmt::format("    {}\n", quoted(command.name + ":" + command.summary));
        cases += fmt::format("{})\n    _arguments -S", command.name);
        std::string positional;
        for (const Completion& each : completions_of(command)) {
            const std::string action = each.is_file           ? "_files"
                                       : each.choices.empty() ? " "
                                                              : "(" + each.choices + ")";
            for (const std::string& flag : each.flags) {
                cases +=
                    " \\\n        " + quoted(fmt::format("*{}[{}]{}", flag, backslashed(each.help, "\\[]:"),
                                                         each.has_value ? ":value:" + action : ""));
            }
            if (each.flags.empty() && positional.empty()) {
                positional = quoted(each.is_program ? "*:::program:_normal" : "*:argument:" + action);
            }
        }
        cases += fmt::format(" {}\n    ;;\n", positional);
    }
    return fmt::format(R"sh(#compdef splitpoint-cli
local -a splitpoint_commands=(
{})
if ((CURRENT == 2)); then
    _describe command splitpoint_commands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}*) _files ;;
esac
)sh",
                       names, cases);
}

std::string fish_script(const std::vector<Command>& commands) {
    const auto quoted = [](const std::string& text) { return "'" + backslashed(text, "\\'") + "'"; };
    std::string script = "complete -c splitpoint-cli -f\n";
    for (const Command& command : commands) {
        script += fmt::format("complete -c splitpoint-cli -n __fish_use_subcommand -a {} -d {}\n",
                              command.name, quoted(command.summary));
        for (const Completion& each : completions_of(command)) {
            script +=
                fmt::format("complete -c splitpoint-cli -n '__fish_seen_subcommand_from {}'", command.name);
            for (const std::string& flag : each.flags) {
                script += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
            }
            script += each.flags.empty() ? "" : " -d " + quoted(each.help) + (each.has_value ? " -r" : "");
            script += each.is_program ? " -a '(__fish_complete_command)'" : "";
            script += each.is_file ? " -F\n" : " -f -a " + quoted(each.choices) + "\n";
        }
    }
    return script;
}

} // namespace

std::string completion_script(const std::vector<Command>& commands, std::string_view shell) {
    if (shell == "bash") {
        return bash_script(commands);
    }
    if (shell == "zsh") {
        return zsh_script(commands);
    }
    if (shell == "fish") {
        return fish_script(commands);
    }
    throw InputError(fmt::format("unknown shell {}; choose from bash, zsh, fish", in_quotes(shell)));
}

} // namespace splitpoint::cli
