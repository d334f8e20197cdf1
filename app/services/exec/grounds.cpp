#include "app/services/exec/grounds.hpp"

#include "app/services/exec/derive.hpp"
#include "app/services/exec/ends.hpp"
#include "app/services/exec/tuning.hpp"
#include "app/services/session/evidence.hpp"
#include "app/services/session/precedent.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/whatif/forecast.hpp"
#include "engine/results/whatif/problem.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace splitpoint::exec {
namespace {

constexpr const char* too_large_reason = "too large for the card's memory";

/// Throws InputError for an impossible size.
whatif::SizedWork sized_work(const Subject& subject, const Shape& size) {
    return {whatif::problem_like(plan_of(subject.basis, subject.precision), {size}), size};
}

} // namespace

Grounds::Grounds(const db::Store& store, const Hardware& hardware, const std::vector<std::string>& devices)
    : hardware_(hardware), tuned_(tuning_accelerator(hardware, devices)) {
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
        if (rule.basis == Basis::gemm && rule.run && !machines_.contains(*rule.run)) {
            add_machine(store, *rule.run);
        }
    }
    add_timings(store);
}

void Grounds::add_machine(const db::Store& store, RunId id) {
    const Run run = load_for_prediction(store, id);
    const std::optional<Run> probed = probes_beside(store, run);
    try {
        machines_.emplace(id, whatif::machine_of(run, probed ? &*probed : nullptr));
    } catch (const InputError&) {
        return; // Its calls are reported as not predictable.
    }
}

void Grounds::add_timings(const db::Store& store) {
    std::set<RunId> ruling;
    std::set<std::pair<std::string_view, Precision>> workloads;
    for (const Rule& rule : policy_.rules) {
        if (rule.basis != Basis::gemm && rule.run) {
            ruling.insert(*rule.run);
            workloads.emplace(workload_of(rule.basis), rule.precision);
        }
    }
    std::set<RunId, std::greater<>> ids(ruling.begin(), ruling.end());
    for (const auto& [workload, precision] : workloads) {
        const Plan asked{
            .workload = std::string(workload), .precision = precision, .memory = MemoryMode::pageable};
        for (const db::RunSummary& run : candidate_runs(store, hardware_, asked)) {
            if (run.memory == asked.memory) {
                ids.insert(run.id);
            }
        }
    }
    for (const RunId id : ids) { // The latest time of a size stands.
        const Run run = store.load(id, db::Timelines::skip);
        if (!ruling.contains(id) && (run.plan.device_memory_bytes != 0 || flaw_of(run, hardware_, {}))) {
            continue;
        }
        for (const Shape& size : analysis::sizes_of(run.points)) {
            if (const std::optional<Ends> ends = ends_of(run, size); ends && ends->alone != nullptr) {
                const offload::Likeness& like = ends->like;
                const Plan plan = plan_of(like.basis, run.plan.precision);
                const whatif::SizedWork work(plan, like.size);
                const std::string& device =
                    run.plan.devices.at(analysis::sole_device(*ends->alone).value_or(0));
                timings_[{device, like.basis, plan.precision}].try_emplace(
                    like.size, TimedWork{work.flops, work.bytes(), ends->alone_s / like.times});
            }
        }
    }
}

std::string Grounds::lack(const Subject& subject) const {
    return tuned_ ? lack_of(*tuned_, subject) : "";
}

std::optional<double> Grounds::product_seconds(const whatif::SizedWork& work,
                                               const offload::BoardRule& rule) const {
    const auto found = machines_.find(rule.run);
    if (found == machines_.end()) {
        return std::nullopt;
    }
    const whatif::MeasuredMachine& machine = found->second;
    const auto cpu = std::ranges::find(policy_.devices, cpu_id) - policy_.devices.begin();
    const whatif::Changes changes{.cards = static_cast<int>(policy_.devices.size()) - 1};
    const double share = 1 - rule.shares.at(cpu);
    const double staged_bytes = machine.plan.memory == MemoryMode::pinned ? share * work.bytes() : 0;
    const std::optional<double> seconds = seconds_at(forecast(machine, changes, work.shape), share);
    return seconds ? std::optional(*seconds + staged_bytes / staging_bytes_per_s) : std::nullopt;
}

CallTime Grounds::time_of(const Shape& size, const offload::BoardRule& rule) const {
    CallTime unknown{.obstacle = fmt::format("run {} does not predict such a size", rule.run)};
    try {
        const whatif::SizedWork work = sized_work({rule.basis, rule.precision}, size);
        if (rule.basis == Basis::gemm) {
            const std::optional<double> seconds = product_seconds(work, rule);
            return seconds ? CallTime{*seconds} : unknown;
        }
        const std::string& id =
            policy_.devices.at(std::ranges::max_element(rule.shares) - rule.shares.begin());
        const DeviceInfo device = find_device(hardware_, id).value_or(DeviceInfo());
        if (work.indivisible && device.memory_bytes > 0 &&
            work.bytes() > static_cast<double>(device.memory_bytes)) {
            return {.obstacle = too_large_reason};
        }
        const auto timed = timings_.find({id, rule.basis, rule.precision});
        if (timed == timings_.end()) {
            return unknown;
        }
        std::vector<TimedWork> known;
        for (const auto& [measured_size, timing] : timed->second) {
            known.push_back(timing);
        }
        return {extrapolated_seconds(known, work.flops, work.bytes(), peak_flops(device, rule.precision))};
    } catch (const InputError&) {
        return unknown;
    }
}

CallTime Grounds::time_on(const whatif::Card& card, const Subject& subject, const Shape& size) const {
    const whatif::MeasuredMachine* host = host_for(subject.precision);
    try {
        const whatif::SizedWork sized = sized_work(subject, size);
        if (sized.indivisible && !card.runs_cuda()) {
            return {.obstacle = "exec takes eigenvalues and singular values only on NVIDIA cards"};
        }
        whatif::CardCost cost = cost_of(card, sized);
        const auto time =
            host != nullptr ? card_alone(*host, {.card = card}, sized) : card_time(sized, cost, 1, 1);
        if (!time) {
            return {.obstacle = too_large_reason};
        }
        Interval spread = spread_of(card, sized, *time);
        if (std::isinf(spread.high)) {
            spread.high = sized.indivisible ? spectrum_sheet_lag : sheet_lag;
        }
        // An unknown host may copy pageable memory no faster than one thread does.
        cost.upload_bytes_per_s = std::min(cost.upload_bytes_per_s, staging_bytes_per_s);
        cost.download_bytes_per_s = std::min(cost.download_bytes_per_s, staging_bytes_per_s);
        const double slow_s =
            host != nullptr ? time->seconds : card_time(sized, cost, 1, 1).value_or(*time).seconds;
        const double copying_s = copying_seconds(plan_of(subject.basis, subject.precision), size, hardware_);
        return {time->seconds + copying_s,
                {spread.low * time->seconds + copying_s, spread.high * slow_s + copying_s}};
    } catch (const InputError& error) {
        return {.obstacle = error.what(), .is_unknown = true};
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
