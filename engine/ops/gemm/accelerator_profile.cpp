#include "engine/ops/gemm/accelerator_profile.hpp"

#include "engine/core/text/format.hpp"
#include "engine/ops/common/timing.hpp"
#include "engine/ops/gemm/planner/tiling.hpp"
#include "engine/runtime/execute/routes.hpp"
#include "kernels/api/device_id.hpp"

#include <fmt/core.h>

namespace splitpoint::ops::gemm {

namespace {

constexpr double raced_below_s = 0.0012;
constexpr double race_effort_s = 0.003; ///< For each candidate, in the first round.
/// Beyond this, a kernel's scattered writes across the link cost more than the copy that they save.
constexpr std::int64_t most_direct_bytes = 2 << 20;

/// Calibration has the host's memory to itself. A plan for a slower link loses little on a faster one.
constexpr double fed_beside_blas = 0.7;

Costs with_link_at(Costs costs, double fraction) {
    costs.upload_bytes_per_s *= fraction;
    costs.download_bytes_per_s *= fraction;
    return costs;
}

/// The accelerators that are slices of this one's card, with itself.
int link_sharers(const execute::Unit& own) {
    return static_cast<int>(std::ranges::count_if(own.machine, [&](const execute::Unit& unit) {
        return &unit == &own || (!own.info.shares_cpu_cores && kernels::whole_device_of(unit.info.id) ==
                                                                   kernels::whole_device_of(own.info.id));
    }));
}

} // namespace

double AcceleratorProfile::seconds_for(const Region& region, const CoreDivision& cores) {
    return assign(region, cores.stagers).predicted_s;
}

schedule::Taker AcceleratorProfile::taker(const CoreDivision& cores) {
    const auto seconds = [call = product_.call, cost = summary()](const Rect& claim) {
        const auto element = static_cast<double>(kernels::element_bytes(call.precision));
        const double up = element * (claim.rows.size() + claim.columns.size()) * call.k;
        const double link_s =
            up / cost.upload_bytes_per_s + element * claim.area() / cost.download_bytes_per_s;
        const double computing_s =
            schedule::flops_of(call_of(call, {claim.rows, claim.columns, {0, call.k}})) / (cost.gflops * 1e9);
        return 3 * cost.fixed_s + std::max(link_s, computing_s) + std::min(link_s, computing_s) / 3;
    };
    return {seconds_for({product_.result()}, cores), seconds, true};
}

std::unique_ptr<execute::Part> AcceleratorProfile::part_for(const Region& region, const CoreDivision& cores,
                                                            const std::function<double()>& slowest_s) {
    return accelerator_part(unit_, product_, assign_by_trial(region, cores.stagers, slowest_s), region);
}

std::unique_ptr<execute::Part> AcceleratorProfile::part_for(const execute::Claims& claims,
                                                            const CoreDivision& cores) {
    const std::vector<Assignment> field = candidates({product_.result()}, cores.stagers, link_sharers(unit_));
    // A single queue could not overlap one claim with the next.
    const auto suited = std::ranges::find_if(field, [](const Assignment& each) {
        return each.recipe.form != Form::serial && each.recipe.form != Form::direct;
    });
    const Assignment& chosen = suited == field.end() ? field.front() : *suited;
    Recipe recipe = chosen.recipe;
    recipe.tiling.native_depth = 0; // It pays only at the start, and every claim would have it.
    const auto planner = [this, recipe] {
        return make_planner(product_.call, product_.result(), recipe, product_.placement(unit_));
    };
    return make_accelerator_part(unit_, std::make_shared<execute::Job>(planner, claims, product_.stores()),
                                 chosen.route, chosen.stagers);
}

Assignment AcceleratorProfile::assign(const Region& region, int stagers) const {
    return candidates(region, stagers, sharers_for(region)).front();
}

Assignment AcceleratorProfile::assign_by_trial(const Region& region, int stagers,
                                               const std::function<double()>& slowest_s) const {
    std::vector<Assignment> field = candidates(region, stagers, sharers_for(region));
    const double best_s = field.front().predicted_s;
    std::erase_if(field, [&](const Assignment& each) { return each.predicted_s > 2 * best_s; });
    if (best_s > raced_below_s || field.size() == 1 || unit_.info.shares_cpu_cores) {
        return field.front();
    }
    // A race takes time, and gains nothing for a device that ends long before another.
    if (slowest_s && 3 * best_s < slowest_s()) {
        return field.front();
    }
    std::vector<std::unique_ptr<execute::Part>> parts(field.size());
    std::ranges::transform(field, parts.begin(), [&](const Assignment& each) {
        return accelerator_part(unit_, product_, each, region);
    });
    const int rounds = static_cast<int>(std::clamp(race_effort_s / best_s, 5.0, 41.0));
    return field[winner_of_race(field.size(), rounds, [&](std::size_t index) {
        launch_alone(unit_, *parts[index]); // Warm, as samples will be.
        return launch_alone(unit_, *parts[index]).seconds;
    })];
}

DeviceCost AcceleratorProfile::summary() {
    const Gemm& call = product_.call;
    const auto bytes = static_cast<double>(layout_of(call, product_.result(), {}).memory.total_bytes());
    const Costs& costs = std::ranges::min_element(costs_.routes, {}, [&](const auto& route) {
                             return route.second.fixed_s + bytes / route.second.upload_bytes_per_s;
                         })->second;
    const double computing_s = product_.emulation ? emulated_s(call, product_.emulation->accuracy, costs)
                                                  : seconds_alone({.command = call}, costs);
    return {.gflops = schedule::flops_of(call) / computing_s / 1e9,
            .upload_bytes_per_s = costs.upload_bytes_per_s,
            .download_bytes_per_s = costs.download_bytes_per_s,
            .fixed_s = costs.fixed_s + costs.command_s};
}

int AcceleratorProfile::sharers_for(const Region& region) const {
    return region.area() == product_.result().area() ? 1 : link_sharers(unit_);
}

Costs AcceleratorProfile::staged_costs(int stagers) const {
    const Costs& staged = costs_.routes.at(Route::staged);
    if (stagers == 0) {
        return with_link_at(costs_.fed.value(), fed_beside_blas);
    }
    double fraction = schedule::staging_rate(stagers, unit_.station->most_stagers());
    // No thread is faster than one alone.
    if (costs_.fed && stagers < unit_.station->most_stagers()) {
        fraction = std::min(fraction, stagers * fed_beside_blas * costs_.fed->upload_bytes_per_s /
                                          staged.upload_bytes_per_s);
    }
    return with_link_at(staged, fraction);
}

std::vector<Assignment> AcceleratorProfile::candidates(const Region& region, int stagers, int sharers) const {
    std::vector<Assignment> field;
    const auto enter = [&](Route route, int threads, const Costs& costs) {
        for (Recipe recipe : recipes(region, route, costs)) {
            recipe.paced = sharers > 1;
            field.push_back({route, recipe, threads, predict(product_.call, region, recipe, costs)});
        }
    };
    for (const auto& [route, costs] : costs_.routes) {
        if (resident_) {
            enter(unaided_route(unit_, product_.stores()), 0, costs);
        } else if (route != Route::staged) {
            enter(route, 0, with_link_at(costs, 1.0 / sharers));
        } else if (stagers > 0) {
            enter(route, stagers, staged_costs(stagers));
        }
    }
    if (costs_.fed && !resident_) {
        enter(Route::staged, 0, staged_costs(0));
    }
    if (field.empty()) {
        throw Unsuitable(
            fmt::format("{} in the {} that {} may use",
                        resident_ ? "resident operands do not fit" : "this size cannot even be streamed",
                        format_bytes(unit_.station->limits().total_bytes), unit_.info.id));
    }
    std::ranges::stable_sort(field, {}, &Assignment::predicted_s);
    return field;
}

std::vector<Recipe> AcceleratorProfile::recipes(const Region& region, Route route, const Costs& costs) const {
    const Gemm& product = product_.call;
    const int lanes = unit_.station->compute_lanes();
    std::vector<Recipe> found;
    const auto offer = [&](const Recipe& recipe) {
        if (std::ranges::count(found, recipe) == 0 && fits(region.outer, recipe)) {
            found.push_back(recipe);
        }
    };
    if (product_.emulation) {
        if (const auto tiles = tune_tiles(product, region, *product_.emulation,
                                          {costs, unit_.station->limits(), lanes, resident_})) {
            offer(*tiles);
        }
        return found;
    }
    if (resident_) {
        offer({.form = Form::resident});
        return found;
    }
    if (route != Route::staged) {
        offer({.form = Form::serial});
    }
    const kernels::HostBuffer result = product_.stores().back();
    if (route == Route::pinned && product.beta == 0 &&
        region.area() * kernels::element_bytes(product.precision) <= most_direct_bytes &&
        unit_.station->accelerator().map_pinned(result.data(), result.bytes())) {
        offer({.form = Form::direct});
    }
    // A GPU's driver blocks when it is handed pageable memory, so strips would not overlap.
    const bool overlaps = route != Route::driver || unit_.info.shares_cpu_cores;
    if (overlaps && unit_.station->limits().admit(layout_of(product, region.outer, {}).memory)) {
        offer(tune_strips(product, region, costs, lanes));
        for (const int count : {2, 3, 4, 8}) {
            offer(equal_strips(product, region.outer, count, lanes));
        }
    }
    if (found.empty()) {
        if (const auto blocks = out_of_core(region.outer, costs)) {
            found.push_back(*blocks);
        }
    }
    return found;
}

std::optional<Recipe> AcceleratorProfile::out_of_core(const Rect& outer, const Costs& costs) const {
    // The library's working memory depends on the blocks, so they shrink until both fit.
    for (auto limits = unit_.station->limits();; limits.total_bytes -= limits.total_bytes / 4) {
        const auto recipe = tune_blocks(product_.call, outer, costs, limits);
        if (!recipe || fits(outer, *recipe)) {
            return recipe;
        }
    }
}

bool AcceleratorProfile::fits(const Rect& outer, const Recipe& recipe) const {
    return unit_.station->limits().admit(footprint_of(unit_, product_.call, outer, recipe));
}

} // namespace splitpoint::ops::gemm
