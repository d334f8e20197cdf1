#include "app/cli/command.hpp"
#include "app/cli/plan_from.hpp"
#include "app/cli/program_commands.hpp"
#include "app/cli/whatif_cards.hpp"
#include "app/cli/whatif_reports.hpp"
#include "app/services/session/evidence.hpp"
#include "app/services/session/own_cards.hpp"
#include "engine/core/plan/options.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/whatif/card_search.hpp"
#include "engine/results/whatif/catalogue.hpp"
#include "engine/results/whatif/problem.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::cli {
namespace {

/// The latest trusted run with the workload and precision that the flags ask for, if they do.
std::optional<db::RunSummary> latest_like(Call& call, const Plan& asked, bool in_its_memory_mode) {
    for (const db::RunSummary& run : predictable_runs(call.store())) {
        if ((!call.has("--workload") || run.workload == asked.workload) &&
            (!call.has("--precision") || run.precision == asked.precision) &&
            (!in_its_memory_mode || run.memory == asked.memory)) {
            return run;
        }
    }
    return std::nullopt;
}

whatif::MeasuredMachine starting_machine(Call& call) {
    for (const char* flag : {"--workload", "--precision", "--memory"}) {
        call.forbid_together("RUN", flag);
    }
    Plan asked;
    for (const PlanOption& option : plan_options()) {
        if (whatif::defines_problem(option) && call.has(option.flag())) {
            option.set(asked, call.text(option.flag()), {});
        }
    }
    const auto latest = latest_like(call, asked, call.has("--memory"));
    if (call.has("RUN") || latest) {
        const Run run = load_for_prediction(
            call.store(), latest && !call.has("RUN") ? latest->id : call.run_id(call.text("RUN")));
        const std::optional<Run> probed = probes_beside(call.store(), run);
        return whatif::machine_of(run, probed ? &*probed : nullptr, lower_case(call.text("--device")));
    }
    if (call.text("--card").empty()) {
        throw InputError(
            "there is no trusted run to start from; try `splitpoint-cli run --preset first-look`, or "
            "predict a card alone with --card");
    }
    return whatif::empty_machine(
        whatif::problem_like(asked, asked.sizes.empty() ? whatif::usual_sizes(asked) : asked.sizes));
}

Answer whatif_command(Call& call) {
    if (names_profile(call)) {
        return predict_program(call);
    }
    const whatif::MeasuredMachine machine = starting_machine(call);
    const whatif::Changes changes =
        parse_changes(machine, own_cards(call.store()).read(),
                      [&](const std::string& key) { return call.text("--" + key); });
    std::vector<Shape> sizes = machine.sizes();
    if (call.has("--sizes")) {
        sizes = whatif::problem_like(machine.plan, parse_sizes(call.text("--sizes"))).sizes;
    } else if (std::ssize(sizes) > whatif::most_sizes) {
        throw InputError(fmt::format("run {} has more than {} sizes; choose some with --sizes", machine.run,
                                     whatif::most_sizes));
    }
    std::vector<Outlook> outlooks;
    outlooks.reserve(sizes.size());
    for (const Shape& shape : sizes) {
        const whatif::Forecast changed = forecast(machine, changes, shape);
        outlooks.push_back(
            {forecast(machine, {}, shape), changed, emulated_forecast(machine, changes, changed)});
    }
    return {call.json() ? whatif_document(machine, changes, outlooks)
                        : whatif_report(machine, changes, outlooks, call.has("--curve"))};
}

Answer rank_command(Call& call) {
    const whatif::Criterion criterion =
        call.has("--by") ? whatif::parse_criterion(call.text("--by")) : whatif::Criterion::time;
    Plan asked = with_flags({}, call);
    if (asked.sizes.empty()) {
        if (const auto latest = latest_like(call, asked, false)) {
            const Run run = call.store().load(latest->id, db::Timelines::skip);
            asked = with_flags(call.has("--cards") ? whatif::plan_for_cards(run) : run.plan, call);
            asked.sizes = latest->sizes;
        } else if (call.has("--cards")) {
            asked.sizes = whatif::usual_sizes(asked);
        } else {
            throw InputError(
                "no trusted run gives the sizes to rank on; name them with --sizes, or rank cards of "
                "the catalogue with --cards");
        }
    }
    const Plan problem = whatif::problem_like(asked, asked.sizes);
    std::vector<whatif::Card> cards = own_cards(call.store()).read();
    if (call.has("--cards")) {
        cards = cards_to_rank(cards, sheets_named(data_sheets(cards), call.text("--cards")));
    }
    const whatif::Ranking ranking =
        whatif::rank(problem, runs_to_rank(call.store(), problem), cards, criterion);
    return {call.json() ? ranking_document(problem, ranking, criterion)
                        : ranking_report(problem, ranking, criterion)};
}

std::vector<Parameter> whatif_parameters() {
    std::vector<Parameter> parameters{
        {"RUN", "",
         "The stored run whose machine is changed; by default the latest trusted one. Of a profile, the "
         "whole program is predicted"},
        {"--card", "NAME",
         "A card of the catalogue or of yours, in place of the run's GPU. Without a run, it is predicted "
         "alone"}};
    for (const whatif::Knob& knob : whatif::knobs()) {
        parameters.push_back({"--" + knob.key, knob.placeholder, knob.help});
    }
    parameters.insert(
        parameters.end(),
        {{"--sizes", "LIST", "Any sizes; by default those of the run"},
         {"--device", "ID", "Which accelerator of the run is its GPU; by default the first"},
         {"--curve", "", "Also print the time at every sixteenth"},
         {"--workload", "NAME", "In place of RUN: start from the latest run of this workload, or from none"},
         {"--precision", "NAME", "The same for a precision"},
         {"--memory", "MODE", "The same for a memory mode"}});
    return parameters;
}

std::vector<Parameter> rank_parameters() {
    std::vector<std::string> without;
    for (const PlanOption& option : plan_options()) {
        if (!whatif::defines_problem(option)) {
            without.push_back(option.key);
        }
    }
    std::vector<Parameter> parameters = plan_parameters(without);
    parameters.insert(
        parameters.begin(),
        {{"--cards", "LIST",
          "Cards of the catalogue or of yours, or `all`, to rank beside the measured devices [yours]"},
         {"--by", "NAME", "time, energy, or value: the rate for the price [time]"}});
    return parameters;
}

} // namespace

std::vector<Command> whatif_commands() {
    return {{"whatif",
             "Predict the best split on a changed copy of a stored run's machine",
             whatif_parameters(),
             {"whatif --link 2x", "whatif 12 --gpus 2 --cores 32 --sizes 16384",
              "whatif 12 --card 'RTX 4090'", "whatif --card V100 --precision f32 --sizes 8192"},
             whatif_command},
            {"rank",
             "Rank measured devices and data sheets by time, energy or work for the money",
             rank_parameters(),
             {"rank", "rank --cards 'RTX 4090,V100'", "rank --sizes 4096,8192 --precision f32 --by value"},
             rank_command},
            card_command()};
}

} // namespace splitpoint::cli
