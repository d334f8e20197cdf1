#include "engine/library/preload/intercept.hpp"

#include "engine/library/preload/adapters.hpp"
#include "engine/library/preload/dispatch.hpp"
#include "engine/library/preload/nesting.hpp"

#include <pthread.h>

namespace splitpoint::offload {
namespace {

/// Reading the clock twice costs as much as a small call. So once a thread's calls of a shape have proved
/// brief, only one in so many is timed, and stands for those that follow it.
constexpr float brief_s = 5e-5F;
constexpr std::int64_t calls_for_each_timed = 16;

/// 0 until this thread has made a call, so they count from 1.
thread_local std::size_t thread_number = 0;

__attribute__((constructor)) void renumber_children() {
    pthread_atfork(nullptr, nullptr, [] { thread_number = 0; });
}

/// False for a call that only asks how much workspace it needs, or has a size that the library will refuse.
bool read_shape(const Arguments& arguments, Shape& shape, CallKind& kind) {
    const Signature& signature = arguments.signature;
    const auto integer = [&](int position) { return position == absent ? 0 : arguments.integer(position); };
    shape = {integer(signature.sides[0]), integer(signature.sides[1]), integer(signature.sides[2])};
    if (signature.side != absent) {
        shape.k = arguments.letter(signature.side) == 'L' ? shape.m : shape.n;
    }
    for (const std::int8_t job : signature.jobs) {
        kind.vectors = kind.vectors || (job != absent && arguments.letter(job) != 'N');
    }
    return (shape.m | shape.n | shape.k) >= 0 &&
           std::ranges::none_of(signature.workspaces, [&](int length) { return integer(length) == -1; });
}

Count* count_call(Tally& tally, const CallKind& kind, const Shape& shape, double flops) {
    if (thread_number == 0) {
        thread_number = ++tally.threads_seen;
    }
    return tally.add_call(kind, shape, flops, thread_number);
}

Result pass_on(Tally& tally, const Site& site, const Arguments& arguments, const CallKind& kind,
               Count* count) {
    if (count == nullptr) {
        const Inside inside(site, kind);
        return arguments.pass_to(site.original);
    }
    const std::int64_t calls = count->calls.load(std::memory_order_relaxed);
    const float latest_s = count->latest_s.load(std::memory_order_relaxed);
    // A count that has no shape mixes brief calls with long ones.
    const bool is_brief = latest_s > 0 && latest_s < brief_s && count->sides[0] > 0;
    if (is_brief && calls > calls_for_each_timed && calls % calls_for_each_timed != 0) {
        count->add<double>(count->seconds, latest_s);
        const Inside inside(site, kind);
        return arguments.pass_to(site.original);
    }
    Stopwatch watch(site, kind, is_brief ? nullptr : &tally);
    const Result result = arguments.pass_to(site.original);
    const double seconds = watch.stop();
    count->add(count->seconds, seconds);
    count->latest_s.store(static_cast<float>(seconds), std::memory_order_relaxed);
    return result;
}

Result observe(Board& board, const Site& site, const Arguments& arguments, CallKind kind) {
    const Routine& routine = arguments.entry.routine();
    const Precision precision = arguments.entry.precision();
    Shape shape;
    const Adapter* adapter = adapter_of(arguments.entry.row);
    // The library reports a bad call in its own way.
    const Work work = adapter != nullptr                   ? adapter->read(arguments, shape)
                      : read_shape(arguments, shape, kind) ? Work::some
                                                           : Work::invalid;
    if (work == Work::invalid) {
        return arguments.pass_to(site.original);
    }
    const double flops = work == Work::none ? 0 : std::max(routine.operations(precision, shape), 0.0);
    if (work == Work::none) {
        kind.fate = Fate::idle;
    } else if (const BoardRule* rule =
                   adapter == nullptr ? nullptr
                                      : board.orders.rule_for(
                                            precision, likeness_of(routine.operation, shape, kind.vectors))) {
        Stopwatch watch(site, kind, &board.tally);
        kind.fate = adapter->offload(arguments, site.original, *rule);
        const double seconds = watch.stop();
        if (kind.fate == Fate::offloaded) {
            if (Count* count = count_call(board.tally, kind, shape, flops)) {
                count->add(count->seconds, seconds);
            }
            return {};
        }
    }
    return pass_on(board.tally, site, arguments, kind, count_call(board.tally, kind, shape, flops));
}

} // namespace

__attribute__((noinline, flatten)) Result intercept(double a, double b, double c, double d, double e,
                                                    double f, double g, double h, Word first,
                                                    std::va_list& rest, Entry entry, const char* name,
                                                    const void* caller) {
    const Site site = site_of(entry, name, caller);
    const Arguments arguments(entry, {a, b, c, d, e, f, g, h}, first, rest, site.is_foreign);
    if (attached_board == nullptr || site.is_foreign) {
        return arguments.pass_to(site.original);
    }
    CallKind kind{.routine = entry.row, .type = entry.type};
    const bool is_nested = find_outer_call(site, kind);
    if (!is_nested || (entry.routine().is_taken() && !routines[kind.within].is_blas)) {
        // A product that LAPACK asks for can be offloaded, although its time counts only for the outer call.
        return observe(*attached_board, site, arguments, kind);
    }
    return arguments.pass_to(site.original);
}

} // namespace splitpoint::offload
