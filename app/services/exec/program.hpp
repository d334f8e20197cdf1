#pragma once

#include <string>
#include <vector>

namespace splitpoint::exec {

struct Ending {
    int status = 0; ///< As a shell gives it: 128 plus the number of a signal.
    int signal = 0; ///< The one that killed it, if any.
    double wall_s = 0;
};

/// "the program exited with status 3", or the signal.
std::string ending_text(const Ending& ending);

enum class Output { inherited, to_standard_error };

/// Runs a program on this terminal until it ends, and hands on the signals that this process is sent
/// meanwhile. Throws InputError if it cannot be started.
Ending run_program(std::vector<std::string> words, std::vector<std::string> environment, Output output);

} // namespace splitpoint::exec
