#pragma once

#include "engine/library/call.hpp"

namespace splitpoint::offload {

/// Null outside `exec` and `profile`, and in a process that started after they had ended.
inline constinit Board* attached_board = nullptr;

/// How long this thread's calls have waited for the engine to load, calibrate or serve another thread.
inline thread_local constinit double thread_setup_s = 0;

/// Gives a call to the engine, which is loaded for the first.
Reply offload(const BoardRule& rule, const Call& call);

} // namespace splitpoint::offload
