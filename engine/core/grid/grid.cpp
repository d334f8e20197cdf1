#include "engine/core/grid/grid.hpp"

#include "engine/core/grid/lists.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/options.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint {
namespace {

std::string format_choice(const Choice& choice) {
    const auto& [key, value] = choice;
    if (key == "threads") {
        return (value == "0" ? "automatic" : value) + (value == "1" ? " thread" : " threads");
    }
    if (key == "device_memory") {
        return value == "0" ? "no cap" : "cap " + value;
    }
    return key == "devices" ? joined(split_list(value), " + ") : value;
}

} // namespace

bool takes_list(std::string_view key) {
    return std::ranges::count(axis_keys, key) > 0;
}

void set_option(Grid& grid, std::string_view key, std::string_view text,
                const std::filesystem::path& folder) {
    if (takes_list(key)) {
        set_values(grid, key, parse_values(key, text));
    } else {
        plan_option(key).set(grid.plan, text, folder);
    }
}

void set_values(Grid& grid, std::string_view key, std::vector<std::string> values) {
    plan_option(key).set(grid.plan, values.at(0), {});
    std::erase_if(grid.axes, [&](const GridAxis& axis) { return axis.key == key; });
    if (values.size() > 1) {
        grid.axes.push_back({std::string(key), std::move(values)});
        std::ranges::sort(grid.axes, {},
                          [](const GridAxis& axis) { return std::ranges::find(axis_keys, axis.key); });
    }
}

std::vector<Combination> combinations(const Grid& grid) {
    std::int64_t runs = 1; // Five lists of at most a thousand values cannot overflow it.
    std::vector<std::string> factors;
    for (const GridAxis& axis : grid.axes) {
        runs *= std::ssize(axis.values);
        factors.push_back(std::to_string(axis.values.size()));
    }
    if (runs > limits::grid_runs) {
        throw InputError(fmt::format("the grid has {} = {} runs; the limit is {}", joined(factors, " x "),
                                     runs, limits::grid_runs));
    }
    std::vector<Combination> all(runs);
    std::size_t stride = all.size();
    for (const GridAxis& axis : grid.axes) {
        stride /= axis.values.size();
        for (std::size_t run = 0; run < all.size(); ++run) {
            all[run].push_back({axis.key, axis.values[run / stride % axis.values.size()]});
        }
    }
    return all;
}

Plan plan_with(Plan plan, const Combination& combination) {
    for (const Choice& choice : combination) {
        plan_option(choice.key).set(plan, choice.value, {});
    }
    const bool lists_precisions = std::ranges::count(combination, "precision", &Choice::key) > 0;
    if (lists_precisions && allows_emulation(plan) && allows_native(plan) && !may_ask_for_emulation(plan)) {
        plan.methods.clear();
        kinds::accuracy.set(plan, Scalar(0));
    }
    return plan;
}

std::string format_combination(const Combination& combination) {
    std::vector<std::string> parts(combination.size());
    std::ranges::transform(combination, parts.begin(), format_choice);
    return joined(parts);
}

void for_each_plan(const Grid& grid, const std::function<void(const Plan&)>& use) {
    const auto fault_of = [&](const Combination& combination) -> std::string {
        try {
            use(plan_with(grid.plan, combination));
            return "";
        } catch (const InputError& error) {
            return error.what();
        }
    };
    const std::vector<Combination> all = combinations(grid);
    for (const Combination& combination : all) {
        if (const std::string fault = fault_of(combination); !fault.empty()) {
            // The first and the last run differ in every axis.
            const bool common = &combination == &all.front() && fault_of(all.back()) == fault;
            throw InputError(common ? fault
                                    : fmt::format("with {}: {}", format_combination(combination), fault));
        }
    }
}

void validate(const Grid& grid) {
    std::int64_t points = 0;
    bool emulates = false;
    for_each_plan(grid, [&](const Plan& plan) {
        emulates = emulates || allows_emulation(plan);
        if (points <= limits::grid_points) {
            validate(plan);
            points += plan.goal == Goal::probe ? 0 : count_points(fitted(plan));
        }
    });
    if (allows_emulation(grid.plan) && !emulates) {
        validate(grid.plan); // It says why nothing can be emulated.
    }
    if (points > limits::grid_points) {
        throw InputError(fmt::format("the grid's runs have more than {} points together, which is the limit",
                                     limits::grid_points));
    }
}

Plan only_plan(Grid grid, std::string_view user) {
    if (!grid.axes.empty()) {
        throw InputError(fmt::format("{} takes one value for {}, not a list", user,
                                     plan_option(grid.axes.front().key).flag()));
    }
    return std::move(grid.plan);
}

} // namespace splitpoint
