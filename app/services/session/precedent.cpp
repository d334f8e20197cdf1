#include "app/services/session/precedent.hpp"

#include "app/services/session/examples.hpp"
#include "app/services/session/remainder.hpp"
#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/differences.hpp"
#include "kernels/api/device_id.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace splitpoint {
namespace {

/// The limit of Debian's OpenBLAS, and of the one in NumPy's wheels.
constexpr int most_blas_threads = 64;

/// In the order in which they are believed.
enum class Standing { sound, disturbed, held_back };

/// A point that beat nothing is no evidence. A search may have ruled its rivals out by the model, and a
/// baseline on the CPU stands for the CPU alone.
bool had_rival(const Run& run, const Shape& shape) {
    const Study* study = analysis::study_of(run, shape);
    return (run.plan.goal == Goal::find && study != nullptr && study->model) ||
           std::ranges::count_if(run.points, [&](const Point& point) {
               const Baseline* baseline = find_baseline(point.setting.strategy);
               return point.setting.shape == shape && is_usable(point) &&
                      (baseline == nullptr || baseline->runs_on(cpu_id));
           }) > 1;
}

/// Those that a run which ended early had not measured to the end. Their best point may be the best of few.
std::vector<Shape> unfinished_sizes(const Run& run) {
    return run.status == RunStatus::done ? std::vector<Shape>() : remainder_of(run).sizes;
}

/// Leaves only what a product that is `asked` for could repeat. So no emulated time speaks for one that may
/// not emulate, or only at another accuracy.
Run within_reach(Run run, const Plan& asked) {
    // Where a run allows both methods, its emulated points may be partly native.
    const bool emulated = allows_emulation(asked) && accuracy_of(asked) == accuracy_of(run.plan) &&
                          (allows_native(asked) || !allows_native(run.plan));
    const bool native = allows_native(asked);
    std::erase_if(run.points, [&](const Point& point) {
        return asks_for_emulation(point.setting) ? !emulated : !native;
    });
    if (allows_native(run.plan) ? !native : !emulated) {
        run.studies.clear(); // Their models are of that method.
    }
    return run;
}

} // namespace

std::vector<db::RunSummary> candidate_runs(const db::Store& store, const Hardware& hardware,
                                           const Plan& asked) {
    const auto is_here = [&](const std::string& id, const std::string& name) {
        const auto found = find_device(hardware, id);
        return found && found->name == name;
    };
    std::vector<db::RunSummary> runs = store.trusted_runs(hardware.host, asked.workload, asked.precision);
    for (db::RunSummary& run :
         store.list({.trusted = true, .workload = asked.workload, .precision = asked.precision})) {
        if (run.host != hardware.host && std::ranges::equal(run.devices, run.device_names, is_here)) {
            runs.push_back(std::move(run));
        }
    }
    std::erase_if(runs, [&](const db::RunSummary& run) {
        // A run on slices is an experiment, and speaks only for those who ask for the same slices.
        const bool other_devices = asked.devices.empty() ? std::ranges::any_of(run.devices, kernels::is_slice)
                                                         : run.devices != asked.devices;
        return is_example(run.uid) || other_devices || run.devices.size() < 2 || !run.top_gflops ||
               run.memory == MemoryMode::resident || run.status == RunStatus::running;
    });
    std::ranges::stable_sort(runs, {}, [&](const db::RunSummary& run) {
        return std::pair(run.memory != asked.memory,
                         allows_emulation(asked) && run.emulation != accuracy_of(asked));
    });
    return runs;
}

std::optional<std::string> flaw_of(const Run& run, const Hardware& hardware, const Plan& asked) {
    const auto changes =
        analysis::hardware_differences(run.hardware.value_or(Hardware{}), hardware, run.plan.devices);
    if (!changes.empty()) {
        const auto& [what, before, after] = changes.front();
        return fmt::format("the hardware differs ({}: {} then, {} now)", what, before, after);
    }
    const int threads = run.plan.threads;
    if (asked.threads > 0 && threads != asked.threads) {
        return fmt::format("it did not use {} threads", asked.threads);
    }
    // A CPU that was held to a few threads loses at sizes where it would win on all cores.
    const int free_cores = hardware.cpu.usable_cores - static_cast<int>(run.plan.devices.size() - 1);
    if (asked.threads == 0 && threads > 0 && 2 * threads < std::min(free_cores, most_blas_threads)) {
        return fmt::format("it used only {} of {} cores", threads, hardware.cpu.usable_cores);
    }
    if (std::ranges::count(run.points, PointStatus::wrong, &Point::status) > 0) {
        return "it has a wrong point";
    }
    return std::nullopt;
}

void offer_precedents(const db::Store& store, const std::vector<db::RunSummary>& runs,
                      const Hardware& hardware, const Plan& asked,
                      const std::function<bool(const Shape&)>& wants,
                      const std::function<bool(const Precedent&)>& take) {
    std::set<std::pair<std::vector<std::string>, Shape>> taken;
    const auto is_open = [&](const db::RunSummary& summary, const Shape& shape) {
        return wants(shape) && !taken.contains({summary.devices, shape});
    };
    // Returns whether a disturbed size was passed over.
    const auto offer = [&](const db::RunSummary& summary, Run whole, Standing standing) {
        const std::vector<Shape> unfinished = unfinished_sizes(whole);
        const Run run = within_reach(std::move(whole), asked);
        bool passed_over = false;
        for (const Shape& shape : summary.sizes) {
            if (!is_open(summary, shape) || std::ranges::count(unfinished, shape) > 0 ||
                !had_rival(run, shape)) {
                continue;
            }
            const analysis::Verdict verdict = analysis::verdict_of(run, shape);
            const Point* best =
                verdict.best ? analysis::point_with_id(run.points, verdict.best->point_id) : nullptr;
            if (best == nullptr || shares_done(*best).size() != run.plan.devices.size()) {
                continue;
            }
            if (standing == Standing::sound && is_disturbed(best->conditions)) {
                passed_over = true;
            } else if (take({summary, run, verdict, *best, standing == Standing::held_back})) {
                taken.emplace(summary.devices, shape);
            }
        }
        return passed_over;
    };
    std::multimap<Standing, const db::RunSummary*> later;
    for (const db::RunSummary& summary : runs) {
        if (std::ranges::none_of(summary.sizes, std::bind_front(is_open, std::cref(summary)))) {
            continue;
        }
        Run run = store.load(summary.id, db::Timelines::skip);
        if (flaw_of(run, hardware, asked)) {
            continue;
        }
        if (run.plan.device_memory_bytes != 0 && run.plan.device_memory_bytes != asked.device_memory_bytes) {
            later.emplace(Standing::held_back, &summary);
        } else if (offer(summary, std::move(run), Standing::sound)) {
            later.emplace(Standing::disturbed, &summary);
        }
    }
    for (const auto& [standing, summary] : later) {
        offer(*summary, store.load(summary->id, db::Timelines::skip), standing);
    }
}

Shares shares_done(const Point& point) {
    Shares shares = point.setting.shares;
    if (shares.empty()) {
        std::ranges::transform(point.work, std::back_inserter(shares), &DeviceWork::share);
    }
    return shares;
}

} // namespace splitpoint
