#include "app/cli/command.hpp"

namespace splitpoint::cli {

std::vector<Command> whatif_commands() {
    return {};
}

} // namespace splitpoint::cli
