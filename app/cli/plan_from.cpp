#include "app/cli/plan_from.hpp"

#include "app/cli/watch.hpp"
#include "engine/core/grid/grid_text.hpp"
#include "engine/core/grid/lists.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/options.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/presets/presets.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::cli {

std::vector<Parameter> plan_parameters(const std::vector<std::string>& without) {
    std::vector<Parameter> parameters;
    for (const PlanOption& option : plan_options()) {
        if (std::ranges::count(without, option.key) == 0) {
            const std::string usual = option.get(Plan{});
            const bool telling = !usual.empty() && usual != "0" && usual != "false";
            parameters.push_back({option.flag(), option.placeholder,
                                  telling ? fmt::format("{} [{}]", option.help, usual) : option.help});
        }
    }
    return parameters;
}

std::vector<Parameter> grid_parameters() {
    const std::map<std::string, std::string> lists{
        {"--devices", "cpu,cuda:0/8,16,32 or 'cpu,cuda:0;cpu,cuda:1'"},
        {"--precision", "f32,f64"},
        {"--memory", "pinned,pageable"},
        {"--device-memory", "0,1GiB,4GiB"},
        {"--threads", "1,2,4 or 1:16"}};
    std::vector<Parameter> parameters = plan_parameters();
    for (Parameter& parameter : parameters) {
        if (const auto list = lists.find(parameter.name); list != lists.end()) {
            parameter.placeholder = "LIST";
            parameter.help += ". For a grid: " + list->second;
        }
    }
    return parameters;
}

Grid grid_with_flags(Grid grid, const Call& call) {
    Plan& plan = grid.plan;
    call.forbid_together("--sizes", "--a");
    if (call.has("--samples")) { // In a plan 0 stands for "not given", which a flag cannot mean.
        parse_integer(call.text("--samples"), "samples", 1, limits::samples);
    }
    // A flag also displaces what a plan file or an earlier run says to the contrary.
    if (call.has("--sizes")) {
        plan.a_file = plan.b_file = "";
    }
    if (call.has("--a")) {
        plan.sizes.clear();
    }
    if (call.has("--steps")) {
        plan.shares.clear();
    }
    if (call.has("--tolerance") || call.has("--budget")) {
        plan.samples = 0;
    }
    for (const PlanOption& option : plan_options()) {
        if (call.has(option.flag())) {
            set_option(grid, option.key,
                       option.kind == PlanOption::Kind::flag ? "true" : call.text(option.flag()));
        }
    }
    if (!call.has("--shares") && std::ranges::count(plan.strategies, Strategy::static_split) == 0) {
        plan.shares.clear();
    }
    if (call.has("--methods") && !call.has("--accuracy") && !allows_emulation(plan)) {
        kinds::accuracy.set(plan, kinds::accuracy.usual);
    }
    if (call.has("--chunks") && std::ranges::count(plan.strategies, Strategy::dynamic) == 0) {
        tell("Note: --chunks has no effect without --strategy dynamic");
    }
    if (call.has("--steps") && call.has("--shares")) {
        tell("Note: --steps has no effect beside --shares");
    }
    return grid;
}

Plan with_flags(Plan plan, const Call& call) {
    return only_plan(grid_with_flags({std::move(plan)}, call), "this command");
}

std::optional<double> emulation_asked(const Call& call) {
    Plan plan{.sizes = {{1, 1, 1}}};
    for (const char* key : {"methods", "accuracy"}) {
        if (const PlanOption& option = plan_option(key); call.has(option.flag())) {
            option.set(plan, call.text(option.flag()), {});
        }
    }
    validate(plan);
    return allows_emulation(plan) ? std::optional(accuracy_of(plan)) : std::nullopt;
}

std::vector<Parameter> starting_parameters() {
    return {{"PLAN", "", "A plan file; flags override it"},
            {"--preset", "ID", "Start from a plan that `presets` lists"}};
}

Grid starting_grid(const Call& call) {
    call.forbid_together("PLAN", "--preset");
    if (call.has("--preset")) {
        return {find_preset(call.text("--preset"), detect_hardware(Watch(call).options()),
                            parse_devices(parse_values("devices", call.text("--devices")).front()))
                    .plan};
    }
    if (const std::string file = call.text("PLAN");
        !file.empty() && file.find_first_not_of("0123456789x:,.%") == std::string::npos) {
        throw InputError(fmt::format(
            "{} belongs to no option; write lists with commas and no blanks, as in --sizes 1024,2048",
            in_quotes(file)));
    }
    return call.has("PLAN") ? read_grid_file(call.text("PLAN")) : Grid{};
}

Grid completed_grid(Grid grid, const Call& call) {
    grid = grid_with_flags(std::move(grid), call);
    Plan& plan = grid.plan;
    if (plan.goal != Goal::probe && plan.sizes.empty() && plan.a_file.empty() && plan.b_file.empty() &&
        !kind_of(plan).has_usual_size) {
        throw InputError(fmt::format(
            "there is nothing to measure; give --sizes {}, a plan file, or --preset {}",
            kind_of(plan).example_sizes, plan.workload == Plan{}.workload ? "first-look" : plan.workload));
    }
    if (!grid.axes.empty() && !call.has("--name") && is_preset_title(plan.name)) {
        plan.name.clear(); // It is no longer that preset.
    }
    validate(grid);
    if (plan.goal != Goal::probe) {
        plan = fitted(std::move(plan));
    }
    return grid;
}

std::vector<Parameter> before(std::vector<Parameter> first, const std::vector<Parameter>& rest) {
    first.insert(first.end(), rest.begin(), rest.end());
    return first;
}

} // namespace splitpoint::cli
