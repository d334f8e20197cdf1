#include "app/services/exec/grounds.hpp"

#include "app/services/exec/derive.hpp"
#include "app/services/exec/shared_board.hpp"
#include "app/services/session/evidence.hpp"
#include "engine/core/protocol/routines.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/whatif/forecast.hpp"
#include "engine/results/whatif/problem.hpp"

#include <algorithm>

namespace splitpoint::exec {

whatif::SizedWork work_of(const CallGroup& calls) {
    const Plan plan{.workload = "gemm", .precision = calls.precision, .memory = MemoryMode::pageable};
    return {whatif::problem_like(plan, {calls.shape}), calls.shape};
}

Grounds::Grounds(const db::Store& store, const Hardware& hardware, const std::vector<std::string>& devices) {
    try {
        policy_ = derive_policy(store, hardware, devices);
    } catch (const NoRuns&) {
        return;
    } catch (const NoPolicy& lack) {
        obstacle_ = lack.what();
        return;
    }
    post_policy(policy_, *orders_);
    for (const Rule& rule : policy_.rules) {
        if (rule.run && !machines_.contains(*rule.run)) {
            const Run run = load_for_prediction(store, *rule.run);
            const std::optional<Run> probed = probes_beside(store, run);
            try {
                machines_.emplace(run.id, whatif::machine_of(run, probed ? &*probed : nullptr));
            } catch (const InputError&) {
                continue; // Its calls are reported as not predictable.
            }
        }
    }
}

std::optional<double> Grounds::seconds_of(const CallGroup& calls, const offload::BoardRule& rule) const {
    const auto found = machines_.find(rule.run);
    if (found == machines_.end()) {
        return std::nullopt;
    }
    const whatif::MeasuredMachine& machine = found->second;
    const auto cpu = std::ranges::find(policy_.devices, cpu_id) - policy_.devices.begin();
    const whatif::Changes changes{.cards = static_cast<int>(policy_.devices.size()) - 1};
    const double share = 1 - rule.shares.at(cpu);
    try {
        const whatif::SizedWork work = work_of(calls);
        const double staged_bytes = machine.plan.memory == MemoryMode::pinned ? share * work.bytes() : 0;
        const std::optional<double> seconds = seconds_at(forecast(machine, changes, work.shape), share);
        return seconds ? std::optional(*seconds + staged_bytes / staging_bytes_per_s) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

const whatif::MeasuredMachine* Grounds::host_for(Precision precision) const {
    const whatif::MeasuredMachine* host = nullptr;
    for (const auto& [id, machine] : machines_) {
        if (machine.has_gpu() && machine.plan.memory == MemoryMode::pageable &&
            (host == nullptr || machine.plan.precision == precision)) {
            host = &machine;
        }
    }
    return host;
}

} // namespace splitpoint::exec
