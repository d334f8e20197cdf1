#include "engine/library/preload/intercept.hpp"

#include "engine/library/preload/adapters.hpp"
#include "engine/library/preload/dispatch.hpp"
#include "engine/library/preload/nesting.hpp"
#include "engine/library/preload/reader.hpp"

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

/// What the engine has found wrong with a call, at the cost of copying or factoring its matrix, it would find
/// again in each routine that LAPACK makes the call of. Only products are spared that.
bool would_fail_again(Fate outer, Operation operation) {
    return (outer == Fate::doubtful || outer == Fate::no_memory) && operation != Operation::gemm;
}

Result observe(Board& board, const Site& site, const Arguments& arguments, CallKind kind) {
    const Routine& routine = arguments.entry.routine();
    const Precision precision = arguments.entry.precision();
    const Fate outer = std::exchange(kind.fate, Fate::stayed);
    const auto [work, shape, vectors, waste] = read_call(arguments);
    // The library answers a query, and reports a bad call in its own way.
    if (work == Work::invalid) {
        return arguments.pass_to(site.original);
    }
    kind.vectors = vectors;
    const double flops = work == Work::none ? 0 : std::max(routine.operations(precision, shape), 0.0);
    const BoardRule* rule = nullptr;
    if (work == Work::none) {
        kind.fate = Fate::idle;
    } else if (routine.is_taken()) {
        Likeness like = likeness_of(routine.operation, shape, vectors);
        like.waste *= waste;
        rule = board.orders.rule_for(precision, like);
    }
    double tried_s = 0;
    if (rule != nullptr && would_fail_again(outer, routine.operation)) {
        kind.fate = outer;
    } else if (rule != nullptr) {
        Stopwatch watch(site, kind, &board.tally);
        kind.fate = adapt(arguments, shape, site.original, *rule);
        tried_s = watch.stop();
    }
    Count* count = count_call(board.tally, kind, shape, flops);
    if (count != nullptr && tried_s > 0) {
        count->add(count->seconds, tried_s);
    }
    return kind.fate == Fate::offloaded ? Result{} : pass_on(board.tally, site, arguments, kind, count);
}

} // namespace

__attribute__((noinline, flatten)) Result intercept(double a, double b, double c, double d, double e,
                                                    double f, double g, double h, Word first,
                                                    std::va_list& rest, Entry entry, const char* name,
                                                    const void* caller) {
    const Site site = site_of(entry, name, caller);
    CallKind kind{.routine = entry.row, .type = entry.type};
    // What LAPACK asks for can be offloaded, although its time counts only for the outer call.
    const bool is_observed =
        attached_board != nullptr && !site.is_foreign &&
        (!find_outer_call(site, kind) || (entry.routine().is_taken() && !routines[kind.within].is_blas));
    const auto serve = [&](Entry called, bool is_foreign) {
        const Arguments arguments(called, {a, b, c, d, e, f, g, h}, first, rest, is_foreign);
        return is_observed ? observe(*attached_board, site, arguments, kind)
                           : arguments.pass_to(site.original);
    };
    // Programs make the most small calls of real gemm. Here the compiler knows where its arguments are.
    if (constexpr std::uint8_t gemm = row_of("dgemm");
        entry.row == gemm && entry.type < 2 && !site.is_foreign) {
        const auto as = [&](bool is_cblas) {
            return Entry{
                .is_cblas = is_cblas, .is_wide = entry.is_wide, .row = gemm, .type = entry.type != 0};
        };
        return entry.is_cblas ? serve(as(true), false) : serve(as(false), false);
    }
    return serve(entry, site.is_foreign);
}

} // namespace splitpoint::offload
