#include "app/cli/command.hpp"

namespace splitpoint::cli {

std::vector<Command> exec_commands() {
    return {};
}

} // namespace splitpoint::cli
