#pragma once

#include "engine/core/protocol/operation.hpp"
#include "engine/core/protocol/tally.hpp"
#include "engine/core/types/limits.hpp"
#include "engine/core/types/shape.hpp"
#include "kernels/api/precision.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <span>

/// `exec` and `profile` share one Board with every process of the user's program. Being shared memory, it
/// needs no parser in the preloaded library, and its counts survive forks, `_exit` and crashes.
namespace splitpoint::offload {

using kernels::Precision;

/// Holds the name of the file to map.
inline constexpr const char* board_variable = "SPLITPOINT_EXEC_BOARD";

/// Seconds, by a clock that all processes have in common.
inline double clock_s() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// The side of the cube that does as much work for each element moved.
inline double intensity_of(const Shape& shape) {
    const auto m = static_cast<double>(shape.m);
    const auto n = static_cast<double>(shape.n);
    const auto k = static_cast<double>(shape.k);
    return 3 * m * n * k / (m * n + m * k + n * k);
}

/// Applies to calls of its basis whose products have at least this much work and intensity.
struct BoardRule {
    Precision precision = Precision::f64;
    bool offloads = false; ///< Otherwise the CPU is faster alone.
    double flops = 0;
    double intensity = 0;
    std::array<double, limits::devices> shares{};
    bool emulates = false; ///< The accelerators emulate their pieces,
    double accuracy = 0;   ///< to this accuracy; 0 for that of native arithmetic.
    std::int64_t run = 0;  ///< What it rests on; 0 if that is unknown.
    Basis basis = Basis::gemm;
    /// The greatest Likeness::waste with which offloading still pays.
    double most_waste = HUGE_VAL;
};

struct BoardDevice {
    std::array<char, 32> id{};
    std::array<char, 256> name{}; ///< What the id must turn out to be; empty for anything.
};

/// Written before the program starts.
struct Orders {
    static constexpr std::size_t most_rules = 1024;

    std::array<char, 4096> module_folder{};
    std::array<char, 64> julia_file{}; ///< For Julia to load as it starts.
    std::int64_t device_memory_bytes = 0;
    bool fixed_shares = false; ///< The CPU's share stays, even if the program's BLAS ends late.
    std::size_t device_count = 0;
    std::array<BoardDevice, limits::devices> devices{};
    double least_flops = HUGE_VAL; ///< Of the rules that offload.
    std::size_t rule_count = 0;
    std::array<BoardRule, most_rules> rules{}; ///< The most demanding first.

    /// The most demanding rule that the call reaches; null if there is none.
    const BoardRule* rule_reached(Precision precision, const Likeness& like) const {
        const double flops = gemm_flops(like.product());
        const double intensity = intensity_of(like.product());
        for (const BoardRule& rule : std::span(rules.data(), rule_count)) {
            if (rule.basis == like.basis && rule.precision == precision && rule.flops <= flops &&
                rule.intensity <= intensity) {
                return &rule;
            }
        }
        return nullptr;
    }

    /// Null for a call that stays with the program's library.
    const BoardRule* rule_for(Precision precision, const Likeness& like) const {
        const BoardRule* rule =
            gemm_flops(like.product()) < least_flops ? nullptr : rule_reached(precision, like);
        return rule != nullptr && rule->offloads && like.waste <= rule->most_waste ? rule : nullptr;
    }
};

/// Calls, and their work.
struct Sum {
    std::atomic<std::int64_t> calls;
    std::atomic<double> flops;

    void add(double work) {
        ++calls;
        flops += work;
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
    static constexpr std::uint64_t this_layout = 0x5350'4C49'5442'0004;

    std::uint64_t layout = this_layout;
    Orders orders;

    Tally tally;
    Sum emulated;                            ///< The offloaded calls that emulated, and their emulated work.
    std::atomic<double> emulated_accuracy;   ///< The coarsest of those calls.
    std::atomic<double> setup_s;             ///< Opening and calibrating devices.
    std::atomic<double> calibrating_since_s; ///< By clock_s(); 0 while no process is at that.

    Notice no_policy;
    Notice failure;
    Notice forked;
    Notice no_memory;
    Notice no_emulation;
};

} // namespace splitpoint::offload
