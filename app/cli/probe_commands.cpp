#include "app/cli/command.hpp"

namespace splitpoint::cli {

std::vector<Command> probe_commands() {
    return {};
}

} // namespace splitpoint::cli
