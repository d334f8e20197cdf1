#include "app/cli/plan_from.hpp"

#include "engine/plan/limits.hpp"
#include "engine/plan/options.hpp"
#include "engine/plan/parse.hpp"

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

Plan with_flags(Plan plan, const Call& call) {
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
            option.set(plan, option.kind == PlanOption::Kind::flag ? "true" : call.text(option.flag()), {});
        }
    }
    if (!call.has("--shares") && std::ranges::count(plan.strategies, Strategy::static_split) == 0) {
        plan.shares.clear();
    }
    if (call.has("--chunks") && std::ranges::count(plan.strategies, Strategy::dynamic) == 0) {
        tell("Note: --chunks has no effect without --strategy dynamic");
    }
    if (call.has("--steps") && call.has("--shares")) {
        tell("Note: --steps has no effect beside --shares");
    }
    return plan;
}

} // namespace splitpoint::cli
