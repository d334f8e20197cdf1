#include "app/exec/derive.hpp"

#include "db/store.hpp"
#include "engine/analysis/curves.hpp"
#include "engine/analysis/differences.hpp"
#include "engine/analysis/prediction.hpp"
#include "engine/analysis/verdict.hpp"
#include "engine/offload/board.hpp"
#include "engine/plan/format.hpp"
#include "engine/plan/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace splitpoint::exec {
namespace {

/// A program's BLAS and threads are not those that were measured, so a smaller gain may not survive there.
constexpr double least_gain = 1.1;
/// A generous allowance for waking the engine's threads, which a measured time leaves out.
constexpr double handover_s = 2e-4;
/// About one thread's memcpy: what a time in pinned memory is charged for the program's pageable operands.
constexpr double staging_bytes_per_s = 8e9;
/// The limit of Debian's OpenBLAS, and of the one in NumPy's wheels.
constexpr int most_blas_threads = 64;

bool is_gpu(const Hardware& hardware, const std::string& id) {
    const auto found = std::ranges::find(hardware.devices, id, &DeviceInfo::id);
    return id != "cpu" && found != hardware.devices.end() && !found->shares_cpu_cores;
}

std::vector<double> shares_done(const Point& point) {
    std::vector<double> shares = point.setting.shares;
    if (shares.empty()) { // A dynamic point: as it ended.
        std::ranges::transform(point.work, std::back_inserter(shares), &DeviceWork::share);
    }
    return shares;
}

/// The fastest point of a size that one device did alone: the CPU, or else any other.
const Point* fastest_alone(const Run& run, const Shape& shape, int cpu, bool on_cpu) {
    const Point* fastest = nullptr;
    for (const Point& point : run.points) {
        if (point.setting.shape == shape && is_usable(point) &&
            !analysis::is_baseline(point.setting.strategy)) {
            const auto device = analysis::sole_device(point);
            if (device && (device == cpu) == on_cpu &&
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
    return study != nullptr && study->model ? analysis::predict(*study->model, cpu) : std::nullopt;
}

/// A point that beat nothing is no evidence. A search may have ruled its rivals out by the model.
bool had_rival(const Run& run, const Point& winner) {
    const Shape& shape = winner.setting.shape;
    const Study* study = analysis::study_of(run, shape);
    return (run.plan.goal == Goal::find && study != nullptr && study->model) ||
           std::ranges::any_of(run.points, [&](const Point& point) {
               return point.setting.shape == shape && is_usable(point) &&
                      point.setting.shares != winner.setting.shares;
           });
}

/// An accelerator alone, unless a split is clearly faster.
const Point* best_offload(const Run& run, const Shape& shape, int cpu) {
    const Point* alone = fastest_alone(run, shape, cpu, false);
    const analysis::Verdict verdict = analysis::verdict_of(run, shape);
    const Point* best = verdict.best ? analysis::point_with_id(run.points, verdict.best->point_id) : nullptr;
    if (best == nullptr) {
        return alone;
    }
    if (alone == nullptr) {
        return analysis::sole_device(*best) != cpu || had_rival(run, *best) ? best : nullptr;
    }
    const bool splits = verdict.kind == analysis::VerdictKind::split &&
                        best->timing->median_s * least_gain <= alone->timing->median_s;
    return splits ? best : alone;
}

std::optional<Rule> rule_of(const Run& run, const Shape& shape) {
    const auto& devices = run.plan.devices;
    const int cpu = static_cast<int>(std::ranges::find(devices, "cpu") - devices.begin());
    const auto cpu_s = cpu_seconds(run, shape, cpu);
    const Point* best = best_offload(run, shape, cpu);
    if (!cpu_s || best == nullptr) {
        return std::nullopt;
    }
    Rule rule{run.plan.precision, shape, shares_done(*best), run.id};
    if (rule.shares.size() != devices.size()) {
        return std::nullopt;
    }
    double seconds = best->timing->median_s + handover_s;
    for (const DeviceWork& work : best->work) {
        if (run.plan.memory == MemoryMode::pinned) {
            seconds += static_cast<double>(work.uploaded_bytes + work.downloaded_bytes) / staging_bytes_per_s;
        }
    }
    if (seconds * least_gain > *cpu_s) {
        std::ranges::fill(rule.shares, 0);
        rule.shares[cpu] = 1;
    }
    return rule;
}

/// Runs that set the CPU against other devices, in the order in which they are believed: those in pageable
/// memory, as a program has, and then the latest.
std::vector<db::RunSummary> candidates(const db::Store& store, const Hardware& hardware,
                                       const std::vector<std::string>& devices) {
    const auto is_here = [&](const std::string& id) { return id == "cpu" || is_gpu(hardware, id); };
    std::vector<db::RunSummary> runs;
    for (const Precision precision : {Precision::f64, Precision::f32}) {
        for (db::RunSummary& run : store.trusted_runs(hardware.host, "gemm", precision)) {
            if (run.memory != MemoryMode::resident && run.status != RunStatus::running && run.top_gflops &&
                run.devices.size() > 1 && std::ranges::count(run.devices, "cpu") == 1 &&
                (devices.empty() ? std::ranges::all_of(run.devices, is_here) : run.devices == devices)) {
                runs.push_back(std::move(run));
            }
        }
    }
    std::ranges::stable_sort(runs, {}, [](const auto& run) { return run.memory != MemoryMode::pageable; });
    return runs;
}

bool is_evidence(const Run& run, const Hardware& hardware) {
    // A CPU that was held to a few threads loses at sizes where a program's BLAS, on all cores, would win.
    const int free_cores = hardware.cpu.usable_cores - static_cast<int>(run.plan.devices.size() - 1);
    const bool held_back =
        run.plan.threads > 0 && 2 * run.plan.threads < std::min(free_cores, most_blas_threads);
    return run.hardware && !held_back &&
           analysis::hardware_differences(*run.hardware, hardware, run.plan.devices).empty() &&
           std::ranges::count(run.points, PointStatus::wrong, &Point::status) == 0;
}

std::vector<Rule> rules_for(const db::Store& store, const Hardware& hardware,
                            std::span<const db::RunSummary> runs, const std::vector<std::string>& devices) {
    std::vector<Rule> rules;
    std::set<std::pair<Precision, Shape>> known;
    for (const db::RunSummary& summary : runs) {
        const auto is_new = [&](const Shape& shape) {
            return rules.size() < offload::Orders::most_rules && !known.contains({summary.precision, shape});
        };
        if (summary.devices != devices || std::ranges::none_of(summary.sizes, is_new)) {
            continue;
        }
        const Run run = store.load(summary.id, db::Timelines::skip);
        if (!is_evidence(run, hardware)) {
            continue;
        }
        for (const Shape& shape : summary.sizes) {
            if (const auto rule = is_new(shape) ? rule_of(run, shape) : std::nullopt) {
                rules.push_back(*rule);
                known.emplace(summary.precision, shape);
            }
        }
    }
    std::ranges::stable_sort(
        rules, {}, [](const Rule& rule) { return std::pair(rule.precision, gemm_flops(rule.size)); });
    return rules;
}

} // namespace

NoRuns::NoRuns()
    : NoPolicy("no trusted run on this hardware sets the CPU against the GPU (measure with `splitpoint-cli "
               "find --memory pageable --sizes 512,1024,2048,4096`)") {}

Policy derive_policy(const db::Store& store, const Hardware& hardware,
                     const std::vector<std::string>& devices) {
    if (devices.empty() && std::ranges::none_of(hardware.devices, [&](const DeviceInfo& info) {
            return is_gpu(hardware, info.id);
        })) {
        throw NoPolicy("the machine has no usable GPU");
    }
    const std::vector<db::RunSummary> runs = candidates(store, hardware, devices);
    std::vector<db::RunSummary> by_speed = runs;
    std::ranges::stable_sort(by_speed, std::greater{}, &db::RunSummary::top_gflops);
    std::set<std::vector<std::string>> tried;
    for (const db::RunSummary& run : by_speed) {
        if (tried.insert(run.devices).second) {
            if (auto rules = rules_for(store, hardware, runs, run.devices); !rules.empty()) {
                return {hardware, run.devices, std::move(rules)};
            }
        }
    }
    throw NoRuns();
}

std::string policy_sentences(const Policy& policy) {
    std::string text;
    for (const Precision precision : {Precision::f64, Precision::f32}) {
        const auto is_of = [&](const Rule& rule) { return rule.precision == precision; };
        const auto first = std::ranges::find_if(
            policy.rules, [&](const Rule& rule) { return is_of(rule) && policy.offloads(rule); });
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
    return text;
}

} // namespace splitpoint::exec
