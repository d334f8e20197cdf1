#include "app/window/hardware/named_charts.hpp"

#include "app/services/session/evidence.hpp"
#include "app/services/session/own_cards.hpp"
#include "app/window/hardware/describe.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/charts/describe_probes.hpp"
#include "engine/results/metrics/metrics.hpp"
#include "engine/results/whatif/card_search.hpp"
#include "engine/results/whatif/catalogue.hpp"
#include "engine/results/whatif/problem.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::hardware {
namespace {

std::string option_of(const ChartRequest& request, const std::string& name) {
    const auto found = request.options.find(name);
    return found == request.options.end() ? "" : found->second;
}

plots::Chart roofline_chart(const db::Store& store, const Run& run, const ChartRequest& request) {
    const std::optional<Run> probed = probes_beside(store, run);
    if (!probed) {
        throw InputError(
            fmt::format("the devices of run {} have not been probed; try `splitpoint-cli probe`", run.id));
    }
    const std::string device = lower_case(option_of(request, "device"));
    const std::string named = option_of(request, "precision");
    const Precision precision = named.empty() ? run.plan.precision : parse_name<Precision>(named);
    return describe_roofline(
        *probed,
        whatif::roofline_of(
            *probed, device.empty() ? whatif::default_roofline_device(*probed, run.plan.devices) : device,
            precision, runs_beside(store, *probed, precision)));
}

plots::Chart whatif_chart(const db::Store& store, RunId id, const ChartRequest& request) {
    const Run run = load_for_prediction(store, id);
    const std::optional<Run> probed = probes_beside(store, run);
    const whatif::MeasuredMachine machine =
        whatif::machine_of(run, probed ? &*probed : nullptr, lower_case(option_of(request, "device")));
    const whatif::Changes changes = parse_changes(
        machine, own_cards(store).read(), [&](const std::string& key) { return option_of(request, key); });
    const Shape shape =
        whatif::problem_like(machine.plan, {request.size.value_or(machine.sizes().back())}).sizes.front();
    const whatif::Forecast changed = forecast(machine, changes, shape);
    return describe_forecast(machine, changes, forecast(machine, {}, shape), changed,
                             emulated_forecast(machine, changes, changed));
}

plots::Chart rank_chart(const db::Store& store, const Run& run, const ChartRequest& request) {
    if (run.points.empty()) {
        throw InputError(fmt::format("run {} has no points, and so no sizes to rank on", run.id));
    }
    const std::string by = option_of(request, "by");
    const whatif::Criterion criterion = by.empty() ? whatif::Criterion::time : whatif::parse_criterion(by);
    const Plan problem = whatif::problem_like(run.plan, request.size ? std::vector{*request.size}
                                                                     : analysis::sizes_of(run.points));
    std::vector<whatif::Card> cards = own_cards(store).read();
    if (request.options.contains("cards")) {
        cards = cards_to_rank(cards, sheets_named(data_sheets(cards), option_of(request, "cards")));
    }
    return describe_ranking(problem, whatif::rank(problem, runs_to_rank(store, problem), cards, criterion),
                            criterion);
}

} // namespace

std::vector<std::string> view_names() {
    std::vector<std::string> names;
    for (const metrics::ChartKind& kind : metrics::chart_kinds()) {
        names.emplace_back(kind.curve);
    }
    names.insert(names.end(), {"roofline", "whatif", "rank"});
    return names;
}

std::vector<ChartFlag> chart_flags() {
    std::vector<std::string> of_one_device = view_names();
    of_one_device.back() = "";
    std::vector<ChartFlag> flags{
        {"device", "ID", "The one device of a probe's curve, of a roofline or of whatif", of_one_device},
        {"precision", "NAME", "Of a roofline", {"roofline"}},
        {"by", "NAME", "What rank goes by: time, energy or value", {"rank"}},
        {"cards", "LIST", "For rank: cards of the catalogue or of yours", {"rank"}},
        {"card", "NAME", "For whatif: a data sheet in place of the run's GPU", {"whatif"}}};
    for (const whatif::Knob& knob : whatif::knobs()) {
        flags.push_back({knob.key, knob.placeholder, "For whatif. " + knob.help, {"whatif"}});
    }
    return flags;
}

plots::Chart named_chart(const db::Store& store, const plots::RunList& runs, const ChartRequest& request) {
    const std::string& view = request.view;
    for (const ChartFlag& flag : chart_flags()) {
        if (request.options.contains(flag.name) && std::ranges::count(flag.views, view) == 0) {
            throw InputError(fmt::format("--{} does not apply to this view", flag.name));
        }
    }
    if (request.size && view != "whatif" && view != "rank") {
        throw InputError("--only does not apply to this view");
    }
    if (view == "roofline" || view == "whatif" || view == "rank") {
        if (runs.size() > 1) {
            throw InputError("this view shows one run at a time");
        }
        if (view == "whatif") {
            return whatif_chart(store, runs.front()->id, request);
        }
        return (view == "rank" ? rank_chart : roofline_chart)(store, *runs.front(), request);
    }
    for (const Run* run : runs) {
        if (run->plan.goal != Goal::probe) {
            throw InputError(fmt::format("run {} holds no probes, which this chart is of", run->id));
        }
    }
    const std::string device = lower_case(option_of(request, "device"));
    return view.empty() ? plots::probe_charts(runs, device).front()
                        : plots::describe_probes(runs, view, device);
}

} // namespace splitpoint::hardware
