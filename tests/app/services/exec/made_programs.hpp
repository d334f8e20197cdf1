#pragma once

#include "engine/core/protocol/routines.hpp"
#include "engine/results/profile/account.hpp"
#include "tests/engine/results/analysis/made_runs.hpp"

/// Profiles with chosen times, and the runs that predict them.
namespace splitpoint::testing {

/// With vectors, where the routine has any.
inline CallGroup calls_of(const std::string& name, Shape shape, std::int64_t count, double seconds,
                          const std::string& within = {}) {
    const Precision precision = offload::routine_types.at(offload::type_letters.find(name.front()));
    return {name, precision, shape, true, within, count, seconds, gemm_flops(shape) + 1};
}

inline Run profiled(std::vector<CallGroup> calls, double wall_s) {
    Profile profile{.wall_s = wall_s, .calls = std::move(calls)};
    profile.busy_s = std::min(profiles::call_seconds(profile), wall_s);
    return {.profile = profile};
}

/// The CPU alone, and then cuda:0 alone, in pageable memory.
inline Run made_ends(const Hardware& hardware, const std::string& workload, Shape size, double cpu_s,
                     double accelerator_s) {
    Run run{.status = RunStatus::done,
            .plan = {.workload = workload,
                     .sizes = {size},
                     .devices = {"cpu", "cuda:0"},
                     .memory = MemoryMode::pageable},
            .hardware = hardware};
    add_point(run, {.shape = size, .shares = {1, 0}}, samples_around(cpu_s));
    add_point(run, {.shape = size, .shares = {0, 1}}, samples_around(accelerator_s));
    return run;
}

} // namespace splitpoint::testing
