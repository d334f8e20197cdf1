#include "app/services/exec/program.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <memory>
#include <system_error>

namespace splitpoint::exec {
namespace {

constexpr std::array relayed_signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

std::atomic<pid_t> running_program = 0;
std::atomic<int> early_signal = 0;

void relay(int number, siginfo_t* info, void* /*context*/) {
    const pid_t program = running_program;
    // The terminal's keys have reached the program as they reached us.
    const bool typed = info->si_code == SI_KERNEL && number != SIGHUP;
    if (program == 0) {
        early_signal = number;
    } else if (!typed && info->si_pid != program) {
        kill(program, number);
    }
}

class SignalRelay {
public:
    SignalRelay() {
        struct sigaction action {};
        action.sa_sigaction = relay;
        action.sa_flags = SA_SIGINFO | SA_RESTART;
        for (std::size_t index = 0; index < relayed_signals.size(); ++index) {
            sigaction(relayed_signals[index], nullptr, &before_[index]);
            // What nohup ignores, the program inherits as ignored.
            if (before_[index].sa_handler != SIG_IGN) {
                sigaction(relayed_signals[index], &action, nullptr);
            }
        }
    }
    SignalRelay(const SignalRelay&) = delete;
    SignalRelay& operator=(const SignalRelay&) = delete;

    ~SignalRelay() {
        running_program = 0;
        for (std::size_t index = 0; index < relayed_signals.size(); ++index) {
            sigaction(relayed_signals[index], &before_[index], nullptr);
        }
    }

private:
    std::array<struct sigaction, relayed_signals.size()> before_{};
};

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

pid_t start_program(std::vector<std::string>& words, std::vector<std::string>& environment, Output output) {
    const auto check = [&](int error) {
        if (error != 0) {
            throw InputError(fmt::format("cannot start {}: {}", in_quotes(words.at(0)),
                                         std::generic_category().message(error)));
        }
    };
    posix_spawn_file_actions_t actions{};
    check(posix_spawn_file_actions_init(&actions));
    const auto destroy = [](posix_spawn_file_actions_t* used) { posix_spawn_file_actions_destroy(used); };
    const std::unique_ptr<posix_spawn_file_actions_t, decltype(destroy)> owner(&actions);
    if (output == Output::to_standard_error) {
        check(posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO));
    }
    pid_t program = 0;
    check(posix_spawnp(&program, words.at(0).c_str(), &actions, nullptr, pointers_to(words).data(),
                       pointers_to(environment).data()));
    return program;
}

} // namespace

Ending run_program(std::vector<std::string> words, std::vector<std::string> environment, Output output) {
    const SignalRelay signals;
    const auto start = std::chrono::steady_clock::now();
    const pid_t program = start_program(words, environment, output);
    running_program = program;
    if (const int number = early_signal.exchange(0); number != 0) {
        kill(program, number);
    }
    int status = 0;
    while (waitpid(program, &status, 0) < 0) {
        if (errno != EINTR) {
            throw std::system_error(errno, std::generic_category(), "cannot wait for the program");
        }
    }
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
    return WIFSIGNALED(status) ? Ending{128 + WTERMSIG(status), WTERMSIG(status), wall.count()}
                               : Ending{WEXITSTATUS(status), 0, wall.count()};
}

std::string ending_text(const Ending& ending) {
    return ending.signal != 0 ? fmt::format("the program was ended by signal {} ({})", ending.signal,
                                            strsignal(ending.signal))
                              : fmt::format("the program exited with status {}", ending.status);
}

} // namespace splitpoint::exec
