#pragma once

#include "app/session/session.hpp"

#include <chrono>
#include <csignal>
#include <thread>

namespace splitpoint::cli {

/// While it lives, SIGINT, SIGTERM and SIGHUP stop the session instead of the program, and progress goes to
/// standard error: as a bar on a terminal, and as a line every few seconds elsewhere.
class Watch {
public:
    explicit Watch(bool quiet);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    [[nodiscard]] SessionOptions options();

private:
    void listen(const std::stop_token& finished);
    void show(const event::Progress& progress);
    void clear_bar();

    bool quiet_;
    bool terminal_;
    bool bar_shown_ = false;
    std::chrono::steady_clock::time_point next_line_;
    sigset_t signals_{};
    std::stop_source stop_;
    std::jthread listener_;
};

} // namespace splitpoint::cli
