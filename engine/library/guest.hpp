#pragma once

#include "engine/runtime/execute/thread_pool.hpp"

#include <array>
#include <cfenv>
#include <csignal>
#include <map>
#include <optional>
#include <string>

/// What keeps the engine from disturbing the program that it is loaded into.
namespace splitpoint::offload {

/// Work on the caller's thread would change its current CUDA device and its floating-point flags, which NumPy
/// turns into warnings. This thread, and all that it starts, also leave the program's signals to the program.
class GuestThread {
public:
    GuestThread();

    /// Returns when the job is done, or throws what it threw.
    void run(const std::function<void()>& job);

private:
    std::optional<execute::ThreadPool> pool_;
};

/// For work on the caller's own thread. It gets the default rounding and no traps, leaves no floating-point
/// flag behind, and is no cancellation point, as no BLAS routine is.
class KeptThreadState {
public:
    KeptThreadState();
    KeptThreadState(const KeptThreadState&) = delete;
    KeptThreadState& operator=(const KeptThreadState&) = delete;
    ~KeptThreadState();

private:
    std::fenv_t arithmetic_{};
    int cancellable_ = 0;
};

/// PoCL and its compiler take over signals as they start. This gives the program its handlers back.
class KeptSignalHandlers {
public:
    KeptSignalHandlers();
    KeptSignalHandlers(const KeptSignalHandlers&) = delete;
    KeptSignalHandlers& operator=(const KeptSignalHandlers&) = delete;
    ~KeptSignalHandlers();

private:
    std::array<struct sigaction, SIGSYS + 1> before_{};
};

/// PoCL sets a variable for hwloc as it starts, and a driver may set its own. This puts them back, so that
/// the program's children do not inherit them.
class KeptEnvironment {
public:
    KeptEnvironment() : before_(drivers_variables()) {}
    KeptEnvironment(const KeptEnvironment&) = delete;
    KeptEnvironment& operator=(const KeptEnvironment&) = delete;
    ~KeptEnvironment();

private:
    using Variables = std::map<std::string, std::string>;

    static Variables drivers_variables();

    Variables before_;
};

} // namespace splitpoint::offload
