#include "engine/ops/factor/blocked_problem.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/workloads/factorization.hpp"
#include "engine/ops/factor/model.hpp"
#include "engine/runtime/execute/routes.hpp"
#include "kernels/api/error.hpp"

#include <fmt/core.h>

#include <cmath>

namespace splitpoint::ops::factor {
namespace {

/// A race of longer executions would cost more than it could gain, beyond that of the first two variants.
constexpr double longest_raced_s = 0.5;

} // namespace

std::int64_t Configuration::block_for(std::int64_t columns, std::int64_t longest) const {
    if (setting.block == 0) {
        return longest;
    }
    if (schedule::ceil_div(columns, setting.block) > kinds::most_block_columns) {
        throw Unsuitable(
            fmt::format("a matrix may have {} block columns, so this one needs blocks of {} or more",
                        kinds::most_block_columns, schedule::ceil_div(columns, kinds::most_block_columns)));
    }
    return std::min<std::int64_t>(setting.block, longest);
}

std::int64_t Configuration::part_of(std::int64_t length) const {
    const std::int64_t block = std::max(setting.block, 1);
    const auto wanted = std::llround(std::cbrt(part) * static_cast<double>(length));
    return std::min(length, std::max(schedule::round_up(wanted, block), 3 * block));
}

double BlockedProblem::flops() const {
    return flops_of(plan_, shape_);
}

std::unique_ptr<Trial> BlockedProblem::prepare(const Setting& setting) {
    return trial_for(is_baseline(setting.strategy) ? Configuration{setting, 0, Route::driver}
                                                   : tuned(setting));
}

Model BlockedProblem::model() {
    Setting setting = variants_for(plan_, shape_).front();
    setting.shares = {0.5, 0.5};
    return build_model(*this, tuned(setting));
}

schedule::Schedule BlockedProblem::schedule_for(const Configuration& configuration) {
    std::vector<DeviceBudget> budgets;
    for (const execute::Unit& unit : machine_) {
        budgets.push_back(budget_of(unit, configuration.setting.shares.at(unit.index)));
    }
    return fit_schedule(machine_, std::move(budgets),
                        std::bind_front(&BlockedProblem::draft, this, configuration));
}

std::unique_ptr<FactorTrial> BlockedProblem::trial_for(const Configuration& configuration) {
    return std::make_unique<FactorTrial>(
        machine_, std::make_shared<execute::Job>(schedule_for(configuration), stores()), configuration.route,
        configuration.setting.order, std::bind_front(&BlockedProblem::reset, this, configuration));
}

Sweeping BlockedProblem::sweeping_for(const Configuration& configuration, std::int64_t order) const {
    return {configuration.block_for(order, order), group_variants.at(configuration.variant),
            plan_.memory == MemoryMode::resident, configuration.setting.block == 0};
}

/// Raced on the GPU with the largest share, alone. A device on the CPU's own cores has no link to hide.
Configuration BlockedProblem::tuned(const Setting& setting) {
    const auto gpu_share = [&](const execute::Unit& unit) {
        return unit.is_on_cpu_cores() ? 0 : setting.shares[unit.index];
    };
    execute::Unit& gpu = *std::ranges::max_element(machine_, {}, gpu_share);
    if (gpu_share(gpu) == 0 || plan_.memory == MemoryMode::resident) {
        return {setting};
    }
    const std::pair key(setting.method, setting.block);
    if (!raced_.contains(key)) {
        Setting alone = setting;
        std::ranges::fill(alone.shares, 0);
        alone.shares[gpu.index] = 1;
        raced_[key] = race(alone, gpu);
    }
    return {setting, raced_[key].variant, raced_[key].route};
}

Configuration BlockedProblem::race(const Setting& alone, execute::Unit& gpu) {
    Configuration best{alone};
    double best_s = INFINITY;
    const auto enter = [&](const Configuration& entrant) {
        try {
            const auto trial = trial_for(entrant);
            // The first execution may load kernels.
            double seconds = trial->execute(Purpose::sample).seconds;
            for (int again = 0; again < (seconds < 0.02 ? 3 : 1) && seconds < 10 * longest_raced_s; ++again) {
                seconds = std::min(seconds, trial->execute(Purpose::sample).seconds);
            }
            if (seconds < best_s) {
                best_s = seconds;
                best = entrant;
            }
            return best_s < (entrant.variant == 0 ? 10 : 1) * longest_raced_s;
        } catch (const Unsuitable&) {
            return true; // The setting's own trial will say why, if that holds for it too.
        } catch (const kernels::DeviceError&) {
            // A system may limit how much can be pinned, which the other routes do not need.
            if (entrant.route != Route::registered) {
                throw;
            }
            return true;
        }
    };
    for (int variant = 0; variant < variants_ && enter({alone, variant});) {
        ++variant;
    }
    const std::vector<Route> routes = routes_for(gpu, stores());
    for (const Route route : std::span(routes).subspan(1)) {
        if (best_s < longest_raced_s &&
            (route != Route::driver || stores().front().bytes() < execute::most_driver_bytes)) {
            enter({alone, best.variant, route});
        }
    }
    return best;
}

} // namespace splitpoint::ops::factor
