#pragma once

#include "app/cli/command.hpp"

namespace splitpoint::cli {

inline constexpr const char* program_summary =
    "Finds how to divide a matrix problem between CPU and GPU, how sure that is, and why.";
inline constexpr const char* exit_statuses =
    "0 on success, 1 for a failed, wrong or unfinished run, 2 for bad input.";

/// The options that every command takes.
std::vector<Parameter> common_parameters();

/// Parses the command line and runs the command that it names, or answers --help or --version.
/// Throws InputError for a line that does not parse, and whatever the command throws.
Answer dispatch(const std::vector<Command>& commands, std::vector<std::string> words);

} // namespace splitpoint::cli
