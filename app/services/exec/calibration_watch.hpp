#pragma once

#include "engine/core/protocol/board.hpp"

#include <functional>
#include <string>
#include <thread>

namespace splitpoint::exec {

/// While it lives, says so whenever the program has long been waiting for a device to be set up. Otherwise
/// the program would seem to hang.
class CalibrationWatch {
public:
    /// `say` is called on a thread of its own.
    CalibrationWatch(const offload::Board& board, std::function<void(const std::string&)> say);

private:
    std::jthread thread_;
};

} // namespace splitpoint::exec
