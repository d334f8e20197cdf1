#pragma once

#include "engine/core/types/shape.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <limits>

/// The counts and times of a program's calls, which all its threads and processes add to without a lock.
namespace splitpoint::offload {

/// What became of a call.
enum class Fate : std::uint8_t {
    stayed, ///< No rule sent it to the engine.
    offloaded,
    idle, ///< A size or alpha is 0.
    device_failed,
    forked,
    no_memory,  ///< For the engine's copies in the host's memory.
    unsuitable, ///< A device lacks the routine, the precision or the room.
    /// The matrix is singular or nearly so, not positive definite, not finite or extremely scaled, or an
    /// iteration did not converge. What happens then is for the caller's own LAPACK to say.
    doubtful,
    uncovered, ///< The engine has no such job.
};

/// What tells groups of calls apart, beside their shapes.
struct CallKind {
    static constexpr std::uint8_t nowhere = 255;

    std::uint8_t routine = 0;      ///< Its row in the table of routines,
    std::uint8_t type = 0;         ///< and its place among routine_types.
    std::uint8_t within = nowhere; ///< The same two, of the LAPACK routine that made the call.
    std::uint8_t within_type = 0;
    bool vectors = false;
    Fate fate = Fate::stayed;
    /// Brief calls are counted apart for each of the first threads, since locked instructions would cost as
    /// much as a small product. Lane 0 is shared.
    std::uint16_t lane = 0;
};

/// A cache line, so that threads with different ones do not slow each other.
struct alignas(64) Count {
    std::atomic<std::uint64_t> hash; ///< 0 while free.
    CallKind kind;
    std::array<std::int32_t, 3> sides{};
    std::atomic<float> latest_s; ///< Of the last call that was timed.
    std::atomic<std::int64_t> calls;
    std::atomic<double> flops;
    std::atomic<double> seconds;

    template <class T>
    void add(std::atomic<T>& sum, T more) const {
        if (kind.lane == 0) {
            sum.fetch_add(more, std::memory_order_relaxed);
        } else {
            sum.store(sum.load(std::memory_order_relaxed) + more, std::memory_order_relaxed);
        }
    }
};

template <std::size_t size, std::size_t most_probes>
struct CountSet {
    std::array<Count, size> counts;

    /// Null if there is no room.
    Count* find(const CallKind& kind, const Shape& shape) {
        auto hash = std::bit_cast<std::uint64_t>(kind) * 0x9E3779B97F4A7C15;
        for (const std::int64_t side : {shape.m, shape.n, shape.k}) {
            hash = (hash ^ (hash >> 32) ^ static_cast<std::uint64_t>(side)) * 0x9E3779B97F4A7C15;
        }
        hash |= 1;
        for (std::size_t probe = 0; probe < most_probes; ++probe) {
            Count& count = counts[((hash >> 40) + probe) % size];
            std::uint64_t found = count.hash.load(std::memory_order_relaxed);
            if (found == 0 && count.hash.compare_exchange_strong(found, hash)) {
                count.kind = kind;
                count.sides = {static_cast<std::int32_t>(shape.m), static_cast<std::int32_t>(shape.n),
                               static_cast<std::int32_t>(shape.k)};
                return &count;
            }
            if (found == hash) {
                return &count;
            }
        }
        return nullptr;
    }
};

struct Tally {
    static constexpr std::size_t lanes = 256;

    /// Apart, so that a multitude of small shapes cannot crowd out those worth measuring.
    CountSet<32768, 8> small;
    CountSet<16384, 16> large;
    CountSet<4096, 4096> shapeless; ///< For what the others have no room.
    std::atomic<std::size_t> threads_seen;

    /// Of the outermost calls that were not known to be brief: how many are running, their seconds, and the
    /// time in which any ran. While one runs, that lacks the clock's reading at its end.
    std::atomic<int> running;
    std::atomic<double> watched_s;
    std::atomic<double> covered_s;

    /// Counts a call, and gives the place for its seconds; null if there is none. Threads are numbered
    /// from 1.
    Count* add_call(CallKind kind, const Shape& shape, double flops, std::size_t thread) {
        Count* count = nullptr;
        if ((shape.m | shape.n | shape.k) <= std::numeric_limits<std::int32_t>::max()) {
            kind.lane = flops < gemm_flops({80, 80, 80}) && thread < lanes ? thread : 0;
            count = flops < gemm_flops({256, 256, 256}) ? small.find(kind, shape) : large.find(kind, shape);
        }
        kind.lane = 0;
        count = count != nullptr ? count : shapeless.find(kind, {});
        if (count != nullptr) {
            count->add<std::int64_t>(count->calls, 1);
            count->add(count->flops, flops);
        }
        return count;
    }
};

static_assert(std::atomic<double>::is_always_lock_free, "a lock would not be shared among processes");

} // namespace splitpoint::offload
