#pragma once

#include "engine/core/protocol/tally.hpp"
#include "engine/library/preload/sites.hpp"

/// Which calls a library makes on behalf of another, so that no time is counted twice.
namespace splitpoint::offload {

/// Whether the call is part of another, on this thread or on one for which the library's own thread works.
/// If so, it sets `within` in the kind, and on the same thread also `fate` to that of the outer call.
bool find_outer_call(const Site& site, CallKind& kind);

/// The innermost counted call of a thread.
struct Frame {
    const void* stack = nullptr; ///< Null outside any call.
    const Library* client = nullptr;
    std::uint8_t routine = 0;
    std::uint8_t type = 0;
    Fate fate = Fate::stayed;
};

/// Marks this thread as being inside a call. The site must lie on the stack, as that tells the call's depth.
class Inside {
public:
    Inside(const Site& site, const CallKind& kind) : before_(current_) {
        current_ = {&site, site.caller == site.provider ? nullptr : site.caller, kind.routine, kind.type,
                    kind.fate};
    }
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    ~Inside() { current_ = before_; }

private:
    friend bool find_outer_call(const Site& site, CallKind& kind);

    static inline thread_local constinit Frame current_;
    Frame before_;
};

/// Times a call, without what the engine takes to set itself up meanwhile.
class Stopwatch {
public:
    /// With a tally, an outermost call also counts there as running, and its library's threads are known to
    /// work for it.
    Stopwatch(const Site& site, const CallKind& kind, Tally* tally);

    double stop();

private:
    Inside inside_;
    bool is_watched_;
    double setup_before_s_;
    double start_s_;
};

} // namespace splitpoint::offload
