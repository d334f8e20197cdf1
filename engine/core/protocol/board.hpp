#pragma once

#include "engine/core/types/limits.hpp"
#include "engine/core/types/shape.hpp"
#include "kernels/api/precision.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <span>

/// `splitpoint-cli exec` shares one Board with every process of the user's program. Being shared memory, it
/// needs no parser in the preloaded library, and its counts survive forks, `_exit` and crashes.
namespace splitpoint::offload {

using kernels::Precision;

/// Holds the name of the file to map.
inline constexpr const char* board_variable = "SPLITPOINT_EXEC_BOARD";

/// The side of the cube that does as much work for each element moved.
inline double intensity_of(const Shape& shape) {
    const auto m = static_cast<double>(shape.m);
    const auto n = static_cast<double>(shape.n);
    const auto k = static_cast<double>(shape.k);
    return 3 * m * n * k / (m * n + m * k + n * k);
}

/// Applies to products with at least this much work and intensity.
struct BoardRule {
    Precision precision = Precision::f64;
    bool offloads = false; ///< Otherwise the CPU is faster alone.
    double flops = 0;
    double intensity = 0;
    std::array<double, limits::devices> shares{};
    bool emulates = false; ///< The accelerators emulate their pieces,
    double accuracy = 0;   ///< to this accuracy; 0 for that of native arithmetic.
};

struct BoardDevice {
    std::array<char, 32> id{};
    std::array<char, 256> name{}; ///< What the id must turn out to be; empty for anything.
};

/// Written before the program starts.
struct Orders {
    static constexpr std::size_t most_rules = 1024;

    std::array<char, 4096> module_folder{};
    std::int64_t device_memory_bytes = 0;
    bool fixed_shares = false; ///< The CPU's share stays, even if the program's BLAS ends late.
    std::size_t device_count = 0;
    std::array<BoardDevice, limits::devices> devices{};
    double least_flops = HUGE_VAL; ///< Of the rules that offload.
    std::size_t rule_count = 0;
    std::array<BoardRule, most_rules> rules{}; ///< The most demanding first.

    /// Null for a product that stays with the program's BLAS.
    const BoardRule* rule_for(Precision precision, const Shape& shape) const {
        const double flops = gemm_flops(shape);
        if (flops < least_flops) {
            return nullptr;
        }
        const double intensity = intensity_of(shape);
        for (const BoardRule& rule : std::span(rules.data(), rule_count)) {
            if (rule.precision == precision && rule.flops <= flops && rule.intensity <= intensity) {
                return rule.offloads ? &rule : nullptr;
            }
        }
        return nullptr;
    }
};

/// A cache line, so that threads with different ones do not slow each other.
struct alignas(64) Count {
    std::atomic<std::int64_t> calls;
    std::atomic<double> flops;
    std::atomic<double> seconds; ///< Of offloaded calls only.

    void add(double work) {
        calls.fetch_add(1, std::memory_order_relaxed);
        flops.fetch_add(work, std::memory_order_relaxed);
    }

    /// For a count that one thread has to itself. Locked instructions would cost as much as a small product.
    void add_alone(double work) {
        calls.store(calls.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
        flops.store(flops.load(std::memory_order_relaxed) + work, std::memory_order_relaxed);
    }
};

struct Tally {
    static constexpr std::size_t lanes = 1024;

    std::array<Count, lanes> passed;
    Count offloaded;

    /// Threads are numbered from 1. The first have a lane each, and all later ones share lane 0.
    void pass(std::size_t thread, double work) {
        if (thread < lanes) {
            passed[thread].add_alone(work);
        } else {
            passed[0].add(work);
        }
    }
};

/// Distinct shapes, added without a lock.
struct ShapeSet {
    struct Slot {
        std::atomic<std::uint64_t> hash; ///< 0 while free.
        Shape shape;
    };

    std::array<Slot, 4096> entries;
    std::atomic<bool> overflowed;

    void add(const Shape& shape) {
        constexpr std::size_t most_probes = 12;
        std::uint64_t hash = 0;
        for (const std::int64_t side : {shape.m, shape.n, shape.k}) {
            hash = (hash ^ (hash >> 32) ^ static_cast<std::uint64_t>(side)) * 0x9E3779B97F4A7C15;
        }
        hash |= 1;
        for (std::size_t probe = 0; probe < most_probes; ++probe) {
            Slot& slot = entries[((hash >> 40) + probe) % entries.size()];
            std::uint64_t found = slot.hash.load(std::memory_order_relaxed);
            if (found == 0 && slot.hash.compare_exchange_strong(found, hash)) {
                slot.shape = shape;
                return;
            }
            if (found == hash) {
                return;
            }
        }
        if (!overflowed.load(std::memory_order_relaxed)) {
            overflowed = true;
        }
    }
};

/// Said once, by whichever process meets it first.
struct Notice {
    std::atomic<bool> said;
    std::array<char, 600> text{};

    void say(const char* cause, const char* instead = "the program's own BLAS") {
        if (!said.exchange(true)) {
            std::snprintf(text.data(), text.size(), "%.500s; using %.60s", cause, instead);
            std::fprintf(stderr, "splitpoint: %s\n", text.data());
        }
    }
};

struct Board {
    /// Change it with the layout.
    static constexpr std::uint64_t this_layout = 0x5350'4C49'5442'0002;

    std::uint64_t layout = this_layout;
    Orders orders;

    Tally f64;
    Tally f32;
    Count emulated;                        ///< The offloaded calls that emulated, and their emulated work.
    std::atomic<double> emulated_accuracy; ///< The coarsest of those calls.
    std::atomic<std::size_t> threads_seen;
    std::atomic<double> setup_s; ///< Opening and calibrating devices.
    /// Apart, so that a multitude of small shapes cannot crowd out those worth measuring.
    ShapeSet small_shapes;
    ShapeSet large_shapes;

    Notice no_policy;
    Notice failure;
    Notice forked;
    Notice no_memory;
    Notice no_emulation;

    Tally& tally(Precision precision) { return precision == Precision::f64 ? f64 : f32; }

    void note(const Shape& shape) {
        (gemm_flops(shape) < gemm_flops({256, 256, 256}) ? small_shapes : large_shapes).add(shape);
    }
};

static_assert(std::atomic<double>::is_always_lock_free, "a lock would not be shared among processes");

} // namespace splitpoint::offload
