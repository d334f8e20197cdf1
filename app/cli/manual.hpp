#pragma once

#include "app/cli/command.hpp"

/// What is installed beside the program. It is made from the commands themselves, so it cannot go stale.
namespace splitpoint::cli {

/// splitpoint-cli(1), in roff.
std::string manual_page(const std::vector<Command>& commands);

/// Throws InputError for a shell that it does not know.
std::string completion_script(const std::vector<Command>& commands, std::string_view shell);

} // namespace splitpoint::cli
