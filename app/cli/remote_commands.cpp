#include "app/cli/command.hpp"

namespace splitpoint::cli {

std::vector<Command> remote_commands() {
    return {};
}

} // namespace splitpoint::cli
