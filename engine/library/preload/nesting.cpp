#include "engine/library/preload/nesting.hpp"

#include "engine/library/preload/dispatch.hpp"

#include <pthread.h>

namespace splitpoint::offload {
namespace {

/// This thread's outermost call, while others can see that it runs.
struct Watched {
    Tally* tally = nullptr;
    Library* library = nullptr;
};

thread_local constinit Watched watched;

void end_watch(double now_s) {
    const auto [tally, library] = std::exchange(watched, {});
    if (library != nullptr) {
        --library->running;
    }
    if (tally != nullptr && --tally->running == 0) {
        tally->covered_s += now_s;
    }
}

__attribute__((constructor)) void forget_calls_in_children() {
    pthread_atfork(nullptr, nullptr, [] {
        watched = {};
        for (Library& library : known_libraries()) {
            library.running = 0;
        }
    });
}

} // namespace

bool find_outer_call(const Site& site, CallKind& kind) {
    if (Frame& outer = Inside::current_; outer.stack != nullptr) {
        // An error handler or an interrupt may have left that call by longjmp or by an exception. Then this
        // one lies no deeper on the stack, or comes from the code that made that one.
        if (std::less{}(static_cast<const void*>(&site), outer.stack) &&
            (site.caller == nullptr || site.caller != outer.client)) {
            kind.within = outer.routine;
            kind.within_type = outer.type;
            kind.fate = outer.fate;
            return true;
        }
        outer = {};
        end_watch(clock_s());
    }
    if (site.caller == nullptr || site.caller->running.load(std::memory_order_relaxed) == 0 ||
        site.is_in_wrapper) {
        return false;
    }
    kind.within = site.caller->routine.load(std::memory_order_relaxed);
    kind.within_type = site.caller->type.load(std::memory_order_relaxed);
    return true;
}

Stopwatch::Stopwatch(const Site& site, const CallKind& kind, Tally* tally)
    : inside_(site, kind), is_watched_(tally != nullptr && kind.within == CallKind::nowhere),
      setup_before_s_(thread_setup_s), start_s_(clock_s()) {
    if (!is_watched_) {
        return;
    }
    watched = {tally, site.provider};
    if (site.provider != nullptr) {
        site.provider->routine.store(kind.routine, std::memory_order_relaxed);
        site.provider->type.store(kind.type, std::memory_order_relaxed);
        ++site.provider->running;
    }
    if (tally->running++ == 0) {
        tally->covered_s -= start_s_;
    }
}

double Stopwatch::stop() {
    const double now_s = clock_s();
    const double seconds = std::max(now_s - start_s_ - (thread_setup_s - setup_before_s_), 0.0);
    if (is_watched_ && watched.tally != nullptr) {
        watched.tally->watched_s += seconds;
        end_watch(now_s);
    }
    return seconds;
}

} // namespace splitpoint::offload
