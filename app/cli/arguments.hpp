#pragma once

#include "app/cli/command.hpp"

namespace splitpoint::cli {

/// Parses the command line and runs the command that it names, or answers --help or --version.
/// Throws InputError for a line that does not parse, and whatever the command throws.
Answer dispatch(const std::vector<Command>& commands, std::vector<std::string> words);

} // namespace splitpoint::cli
