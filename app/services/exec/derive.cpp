#include "app/services/exec/derive.hpp"

#include "app/services/exec/ends.hpp"
#include "app/services/session/precedent.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/protocol/board.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace splitpoint::exec {
namespace {

/// `solve` is last, so that a basis's own run is believed before it.
constexpr std::array ruling_workloads{"gemm", "syrk", "trsm", "lu", "cholesky", "qr", "eigh", "svd", "solve"};

bool names_gpu(const Hardware& hardware, const std::string& id) {
    const auto found = std::ranges::find(hardware.devices, id, &DeviceInfo::id);
    return found != hardware.devices.end() && is_gpu(*found);
}

/// An accelerator alone, unless a split is clearly faster.
const Point& best_offload(const Precedent& precedent, const Point* alone) {
    const Point& best = precedent.best;
    if (alone == nullptr) {
        return best;
    }
    // Taking 1% of the work off a device cannot make it a tenth faster. Such a gain is chance or a side
    // effect, and may not come again in a program.
    const bool relieves = std::ranges::max(shares_done(best)) * least_gain <= 1;
    const bool splits = precedent.verdict.kind == analysis::VerdictKind::split && relieves &&
                        best.timing->median_s * least_gain <= alone->timing->median_s;
    return splits ? best : *alone;
}

bool has_emulating_accelerator(const Point& point, int cpu) {
    for (int device = 0; device < std::ssize(point.work); ++device) {
        if (device != cpu && point.work[device].emulated.value_or(Emulated{}).fraction > 0) {
            return true;
        }
    }
    return false;
}

/// What is left of a precedent's gain in a program, whose BLAS and memory were not measured. Only a product
/// can give that BLAS a piece.
std::optional<Rule> rule_of(const Precedent& precedent) {
    const Run& run = precedent.run;
    const std::optional<Ends> ends = ends_of(run, precedent.verdict.shape);
    if (!ends || !ends->cpu_s) {
        return std::nullopt;
    }
    const auto& devices = run.plan.devices;
    const int cpu = static_cast<int>(std::ranges::find(devices, cpu_id) - devices.begin());
    const Point* best = ends->like.basis == Basis::gemm ? &best_offload(precedent, ends->alone) : ends->alone;
    if (best == nullptr || shares_done(*best).size() != devices.size()) {
        return std::nullopt;
    }
    Rule rule{run.plan.precision, ends->like.size, shares_done(*best), run.id};
    rule.basis = ends->like.basis;
    const double gain = *ends->cpu_s / (program_seconds(run, *best) + handover_s);
    if (rule.shares[cpu] < 1) {
        rule.gain = std::max(std::round(1000 * gain), 1.0) / 1000;
    }
    if (gain < least_gain) {
        std::ranges::fill(rule.shares, 0);
        rule.shares[cpu] = 1;
    } else if (has_emulating_accelerator(*best, cpu)) {
        rule.method = Method::emulated;
        rule.accuracy = accuracy_of(run.plan);
    }
    return rule;
}

using Devices = std::vector<std::string>;

/// A rule, with the devices of its run.
struct Finding {
    Devices devices;
    Rule rule;
};

/// The rule for a policy's devices. A product's needs the same ones, and any other only those that it uses.
std::optional<Rule> placed_among(const Devices& devices, const Finding& finding) {
    if (finding.devices == devices) {
        return finding.rule;
    }
    const auto is_there = [&](const std::string& id) { return std::ranges::count(devices, id) > 0; };
    if (finding.rule.basis == Basis::gemm || !std::ranges::all_of(finding.devices, is_there)) {
        return std::nullopt;
    }
    const auto user = std::ranges::max_element(finding.rule.shares) - finding.rule.shares.begin();
    Rule rule = finding.rule;
    rule.shares.assign(devices.size(), 0);
    rule.shares.at(std::ranges::find(devices, finding.devices.at(user)) - devices.begin()) = 1;
    return rule;
}

/// Of two findings at one size, the earlier is believed.
std::vector<Rule> rules_among(const Devices& devices, const std::vector<Finding>& findings) {
    std::set<std::tuple<Basis, Precision, Shape>> known;
    std::vector<Rule> rules;
    for (const Finding& finding : findings) {
        const std::optional<Rule> rule = placed_among(devices, finding);
        if (rule && known.emplace(rule->basis, rule->precision, rule->size).second) {
            rules.push_back(*rule);
        }
    }
    // If they are too many, it is from a sweep of products at fine steps.
    std::stable_partition(rules.begin(), rules.end(),
                          [](const Rule& rule) { return rule.basis != Basis::gemm; });
    rules.resize(std::min(rules.size(), offload::Orders::most_rules));
    std::ranges::stable_sort(rules, {}, [](const Rule& rule) {
        return std::tuple(rule.basis, rule.precision, work_at(rule.basis, rule.size));
    });
    return rules;
}

} // namespace

NoRuns::NoRuns(const std::string& left_out, const std::string& flags)
    : NoPolicy(fmt::format("no trusted run on this hardware sets the CPU against the GPU{}{}; measure with "
                           "`splitpoint-cli tune{}`",
                           left_out.empty() ? "" : ": ", left_out, flags)),
      left_out_(left_out) {}

Policy derive_policy(const db::Store& store, const Hardware& hardware,
                     const std::vector<std::string>& devices, std::optional<double> emulation) {
    if (devices.empty() && std::ranges::none_of(hardware.devices, is_gpu)) {
        throw NoPolicy("the machine has no usable GPU");
    }
    if (!devices.empty() && (devices.size() < 2 || std::ranges::count(devices, cpu_id) != 1)) {
        throw NoPolicy("a policy needs the CPU and an accelerator among its devices, such as cpu,cuda:0");
    }
    const auto is_here = [&](const std::string& id) { return is_cpu(id) || names_gpu(hardware, id); };
    std::vector<Finding> findings;
    std::map<Devices, std::optional<double>> top_gflops;
    const auto take = [&](const Precedent& precedent) {
        const std::optional<Rule> rule = rule_of(precedent);
        if (!rule) {
            return false;
        }
        findings.push_back({precedent.summary.devices, *rule});
        // The run's top rate may be one of emulation that was not asked for.
        std::optional<double>& top = top_gflops[precedent.summary.devices];
        top = std::max(top, precedent.summary.emulation ? analysis::measured(precedent.best).gflops
                                                        : precedent.summary.top_gflops);
        // With other options, the same size of another workload may give another rule.
        return rule->basis == Basis::gemm || kind_of(precedent.run.plan).options.empty();
    };
    // A program's operands are in pageable memory.
    const Plan native{.devices = devices, .memory = MemoryMode::pageable};
    RunId latest = 0;
    for (const char* workload : ruling_workloads) {
        Plan asked = workload == native.workload ? with_emulation(native, emulation) : native;
        asked.workload = workload;
        for (const Precision precision : policy_precisions) {
            asked.precision = precision;
            std::vector<db::RunSummary> runs = candidate_runs(store, hardware, asked);
            std::erase_if(runs, [&](const db::RunSummary& run) {
                return std::ranges::count(run.devices, cpu_id) != 1 ||
                       (devices.empty() && !std::ranges::all_of(run.devices, is_here));
            });
            offer_precedents(
                store, runs, hardware, asked, [](const Shape& /*size*/) { return true; }, take);
            for (const db::RunSummary& run : runs) {
                latest = std::max(latest, run.id);
            }
        }
    }
    if (findings.empty()) {
        throw NoRuns(latest == 0
                         ? ""
                         : fmt::format("run {} is left out, as {}", latest,
                                       flaw_of(store.load(latest, db::Timelines::skip), hardware, native)
                                           .value_or("it has no finished size at which both were timed")));
    }
    const Devices& fastest =
        std::ranges::max_element(top_gflops, {}, [](const auto& each) { return each.second; })->first;
    return {hardware, fastest, rules_among(fastest, findings)};
}

} // namespace splitpoint::exec
