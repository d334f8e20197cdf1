#include "app/services/exec/derive.hpp"

#include "app/services/session/precedent.hpp"
#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/protocol/board.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "engine/results/analysis/sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace splitpoint::exec {
namespace {

bool names_gpu(const Hardware& hardware, const std::string& id) {
    const auto found = std::ranges::find(hardware.devices, id, &DeviceInfo::id);
    return found != hardware.devices.end() && is_gpu(*found);
}

/// The fastest point of a size that one device did alone: the CPU, or else any other. A program's BLAS does
/// not emulate, so an emulating CPU does not count.
const Point* fastest_alone(const Run& run, const Shape& shape, int cpu, bool on_cpu) {
    const Point* fastest = nullptr;
    for (const Point& point : run.points) {
        if (point.setting.shape == shape && is_usable(point) && !is_baseline(point.setting.strategy)) {
            const auto device = analysis::sole_device(point);
            if (device && (device == cpu) == on_cpu && !(on_cpu && asks_for_emulation(point.setting)) &&
                (fastest == nullptr || point.timing->median_s < fastest->timing->median_s)) {
                fastest = &point;
            }
        }
    }
    return fastest;
}

/// A search does not time a CPU that the model rules out by a wide margin.
std::optional<double> cpu_seconds(const Run& run, const Shape& shape, int cpu) {
    if (const Point* point = fastest_alone(run, shape, cpu, true)) {
        return point->timing->median_s;
    }
    const Study* study = analysis::study_of(run, shape);
    return study != nullptr && study->model && allows_native(run.plan) ? analysis::predict(*study->model, cpu)
                                                                       : std::nullopt;
}

/// An accelerator alone, unless a split is clearly faster.
const Point& best_offload(const Precedent& precedent, int cpu) {
    const Point& best = precedent.best;
    const Point* alone = fastest_alone(precedent.run, precedent.verdict.shape, cpu, false);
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

/// What is left of a precedent's gain in a program, whose BLAS and memory were not measured.
std::optional<Rule> rule_of(const Precedent& precedent) {
    const Run& run = precedent.run;
    const auto& devices = run.plan.devices;
    const int cpu = static_cast<int>(std::ranges::find(devices, cpu_id) - devices.begin());
    const auto cpu_s = cpu_seconds(run, precedent.verdict.shape, cpu);
    const Point& best = best_offload(precedent, cpu);
    Rule rule{run.plan.precision, precedent.verdict.shape, shares_done(best), run.id};
    if (!cpu_s || rule.shares.size() != devices.size()) {
        return std::nullopt;
    }
    double seconds = best.timing->median_s + handover_s;
    for (const DeviceWork& work : best.work) {
        if (run.plan.memory == MemoryMode::pinned) {
            seconds += static_cast<double>(work.uploaded_bytes + work.downloaded_bytes) / staging_bytes_per_s;
        }
    }
    if (seconds * least_gain > *cpu_s) {
        std::ranges::fill(rule.shares, 0);
        rule.shares[cpu] = 1;
    } else if (has_emulating_accelerator(best, cpu)) {
        rule.method = Method::emulated;
        rule.accuracy = accuracy_of(run.plan);
    }
    return rule;
}

/// The rules of one set of devices, and the top rate of the runs that they rest on.
struct Offer {
    std::vector<Rule> rules;
    std::optional<double> top_gflops;
};

} // namespace

NoRuns::NoRuns(const std::string& left_out, const std::string& flags)
    : NoPolicy(fmt::format("no trusted run on this hardware sets the CPU against the GPU{}{}; measure with "
                           "`splitpoint-cli find --memory pageable --sizes 512,1024,2048,4096{}`",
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
    std::map<std::vector<std::string>, Offer> offers;
    const auto take = [&](const Precedent& precedent) {
        const std::optional<Rule> rule = rule_of(precedent);
        if (rule) {
            Offer& offer = offers[precedent.summary.devices];
            // The run's top rate may be one of emulation that was not asked for.
            offer.top_gflops = std::max(offer.top_gflops, precedent.summary.emulation
                                                              ? analysis::measured(precedent.best).gflops
                                                              : precedent.summary.top_gflops);
            offer.rules.push_back(*rule);
        }
        return rule.has_value();
    };
    // A program's operands are in pageable memory.
    Plan asked = with_emulation({.devices = devices, .memory = MemoryMode::pageable}, emulation);
    RunId latest = 0;
    for (const Precision precision : policy_precisions) {
        asked.precision = precision;
        std::vector<db::RunSummary> runs = candidate_runs(store, hardware, asked);
        std::erase_if(runs, [&](const db::RunSummary& run) {
            return std::ranges::count(run.devices, cpu_id) != 1 ||
                   (devices.empty() && !std::ranges::all_of(run.devices, is_here));
        });
        offer_precedents(
            store, runs, hardware, asked, [](const Shape& /*size*/) { return true; }, take);
        latest = runs.empty() ? latest : std::max(latest, std::ranges::max(runs, {}, &db::RunSummary::id).id);
    }
    if (offers.empty()) {
        throw NoRuns(latest == 0
                         ? ""
                         : fmt::format("run {} is left out, as {}", latest,
                                       flaw_of(store.load(latest, db::Timelines::skip), hardware, asked)
                                           .value_or("it has no finished size at which both were timed")));
    }
    auto& [fastest, offer] =
        *std::ranges::max_element(offers, {}, [](const auto& each) { return each.second.top_gflops; });
    std::vector<Rule>& rules = offer.rules;
    rules.resize(std::min(rules.size(), offload::Orders::most_rules));
    std::ranges::stable_sort(
        rules, {}, [](const Rule& rule) { return std::pair(rule.precision, gemm_flops(rule.size)); });
    return {hardware, fastest, std::move(rules)};
}

std::string policy_sentences(const Policy& policy) {
    std::string text;
    for (const Precision precision : policy_precisions) {
        const auto is_of = [&](const Rule& rule) { return rule.precision == precision; };
        const auto first = std::ranges::find_if(
            policy.rules, [&](const Rule& rule) { return is_of(rule) && policy.offloads(rule); });
        if (is_complex(precision) && std::ranges::none_of(policy.rules, is_of)) {
            continue;
        }
        text += text.empty() ? "" : "\n";
        if (first != policy.rules.end()) {
            text += fmt::format("Products in {} go through Splitpoint from size {} ({}).", name_of(precision),
                                format_shape(first->size), division_text(policy, *first));
        } else {
            text += fmt::format("Products in {} stay with the program's BLAS: {}.", name_of(precision),
                                std::ranges::any_of(policy.rules, is_of) ? "no measured size gains enough"
                                                                         : "none has been measured");
        }
    }
    if (const auto first = std::ranges::find(policy.rules, Method::emulated, &Rule::method);
        first != policy.rules.end()) {
        text += fmt::format("\nThe smallest size that is emulated{} is {}.", accuracy_phrase(first->accuracy),
                            format_shape(first->size));
    }
    return text;
}

} // namespace splitpoint::exec
