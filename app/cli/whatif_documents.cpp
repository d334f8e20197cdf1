#include "app/cli/json_parts.hpp"
#include "app/cli/whatif_reports.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/names.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace splitpoint::cli {
namespace {

/// `[low, high]`, with null for an open end; null if there is no range.
Json range_json(const std::optional<Interval>& range) {
    const auto end = [](double value) { return value > 0 && std::isfinite(value) ? Json(value) : Json(); };
    return range ? Json::array({end(range->low), end(range->high)}) : Json();
}

Json figures_json(const whatif::MeasuredMachine& machine, const whatif::Changes& changes) {
    const auto cost = cost_of(machine, changes, machine.anchors.back().sized);
    const bool linked = cost && machine.plan.memory != MemoryMode::resident;
    return {
        {"gpu", changes.card ? Json(changes.card->name) : (machine.card ? Json(machine.card->name) : Json())},
        {"gpus", cost ? changes.cards : 0},
        {"slice", changes.slice ? Json(*changes.slice) : Json()},
        {"gpu_gflops", cost ? Json(cost->gflops) : Json()},
        {"gpu_memory_bytes", cost ? Json(cost->memory_bytes) : Json()},
        {"upload_bytes_per_s", linked ? Json(cost->upload_bytes_per_s) : Json()},
        {"download_bytes_per_s", linked ? Json(cost->download_bytes_per_s) : Json()},
        {"cores", machine.has_cpu() ? changes.cores.value_or(machine.plan.threads) : 0}};
}

Json forecast_json(const whatif::Forecast& forecast) {
    const auto& alone = forecast.card_alone;
    return {{"share", forecast.best ? Json(forecast.best->share) : Json()},
            {"predicted_s", forecast.best ? Json(forecast.best->seconds) : Json()},
            {"range_s", range_json(range_of_best(forecast))},
            {"cpu_alone_s", nullable(forecast.cpu_alone_s)},
            {"gpu_alone_s", alone ? Json(alone->seconds) : Json()},
            {"gpu_alone_range_s", range_json(range_at(forecast, 1))},
            {"out_of_core", alone && alone->out_of_core},
            {"scaled_from", forecast.scaled_from ? shape_json(*forecast.scaled_from) : Json()},
            {"curve", array_of(forecast.curve, [&](const Prediction& each) {
                 return Json{{"share", each.share},
                             {"predicted_s", each.seconds},
                             {"range_s", range_json(range_at(forecast, each.share))}};
             })}};
}

Json emulated_json(const whatif::EmulatedForecast& emulated) {
    return {{"sentence", emulated.sentence},
            {"obstacle", emulated.forecast ? Json() : Json(emulated.obstacle)},
            {"runnable", emulated.is_runnable},
            {"changed", emulated.forecast ? forecast_json(*emulated.forecast) : Json()}};
}

Json contender_json(const whatif::Contender& contender) {
    const auto size_json = [](const whatif::SizeTime& time) {
        Json json = shape_json(time.shape);
        json.update({{"seconds", time.seconds},
                     {"range_s", range_json(time.range_s)},
                     {"basis", name_of(time.basis)},
                     {"run", time.run > 0 ? Json(time.run) : Json()}});
        return json;
    };
    return {{"name", contender.name},
            {"host", contender.host},
            {"device", contender.device},
            {"basis", name_of(contender.basis)},
            {"seconds", contender.seconds},
            {"range_s", range_json(contender.range_s)},
            {"gflops", contender.gflops},
            {"range_gflops", range_json(range_like_rate(contender, contender.gflops))},
            {"energy_j", nullable(contender.energy_j)},
            {"range_energy_j", range_json(range_of(contender, whatif::Criterion::energy))},
            {"energy_metered", contender.energy_metered},
            {"price", nullable(contender.price)},
            {"gflops_per_price", nullable(contender.gflops_per_price)},
            {"range_gflops_per_price", range_json(range_of(contender, whatif::Criterion::value))},
            {"sizes", array_of(contender.sizes, size_json)}};
}

Json ranked_json(const whatif::Contender& contender) {
    Json json = contender_json(contender);
    Json& emulated = json["emulated"];
    if (contender.emulated) {
        emulated = contender_json(*contender.emulated);
        emulated["runnable"] = contender.emulated->is_runnable;
    }
    json["no_emulation"] = contender.no_emulation.empty() ? Json() : Json(contender.no_emulation);
    return json;
}

Json card_json(const whatif::Card& card) {
    const auto known = [](auto value) { return value > 0 ? Json(value) : Json(); };
    Json peaks = Json::object();
    for (const auto& [precision, gflops] : card.peak_gflops) {
        peaks[std::string(name_of(precision))] = gflops;
    }
    return {{"name", card.name},
            {"price", known(card.price)},
            {"power_w", known(card.power_w)},
            {"peak_gflops", peaks},
            {"int8_peak_gops", known(card.int8_gops)},
            {"memory_bytes", known(card.memory_bytes)},
            {"memory_bytes_per_s", known(card.memory_bytes_per_s)},
            {"link", card.link},
            {"maker", card.is_built_in() ? Json(card.maker) : Json()},
            {"source", card.is_built_in() ? Json(card.source) : Json()}};
}

Json metric_change_json(const metrics::MetricChange& change) {
    Json json{{"device", change.after->device},
              {"baseline_device", change.before->device},
              {"name", change.metric.name},
              {"unit", change.after->unit},
              {"before", nullable(change.before->value)},
              {"after", nullable(change.after->value)}};
    json.update(ratio_json(change.ratio));
    json["change"] = change.change ? Json(name_of(*change.change)) : Json();
    return json;
}

} // namespace

std::string whatif_document(const whatif::MeasuredMachine& machine, const whatif::Changes& changes,
                            const std::vector<Outlook>& outlooks) {
    const auto outlook_json = [&](const Outlook& outlook) {
        Json json = shape_json(outlook.changed.shape);
        json.update({{"sentence", answer(outlook.changed, outlook.stored, changes)},
                     {"detail", reason(outlook.changed)},
                     {"changed", forecast_json(outlook.changed)},
                     {"stored", forecast_json(outlook.stored)},
                     {"emulated", outlook.emulated ? emulated_json(*outlook.emulated) : Json()}});
        return json;
    };
    return printed({{"run", machine.run > 0 ? Json(machine.run) : Json()},
                    {"predicted", true},
                    {"workload", machine.plan.workload},
                    {"precision", name_of(machine.plan.precision)},
                    {"accuracy", accuracy_of(machine.plan)},
                    {"stored", figures_json(machine, {})},
                    {"changed", figures_json(machine, changes)},
                    {"assumptions", assumptions_of(machine, changes, outlooks)},
                    {"sizes", array_of(outlooks, outlook_json)}});
}

std::string ranking_document(const Plan& problem, const whatif::Ranking& ranking,
                             whatif::Criterion criterion) {
    return printed({{"workload", problem.workload},
                    {"precision", name_of(problem.precision)},
                    {"memory", name_of(problem.memory)},
                    {"sizes", array_of(problem.sizes, shape_json)},
                    {"by", name_of(criterion)},
                    {"sentence", verdict(ranking, criterion)},
                    {"emulated_sentence", emulated_verdict(ranking, criterion)},
                    {"accuracy", accuracy_of(problem)},
                    {"devices", array_of(ranking.contenders, ranked_json)},
                    {"left_out", ranking.left_out},
                    {"assumptions", ranking.assumptions}});
}

std::string cards_document(const std::vector<whatif::Card>& cards) {
    return printed({{"cards", array_of(cards, card_json)}});
}

std::string probe_comparison_document(const std::vector<Run>& runs,
                                      const std::vector<metrics::ProbeComparison>& comparisons,
                                      double least_slowdown) {
    Json others = Json::array();
    for (std::size_t index = 0; index < comparisons.size(); ++index) {
        const metrics::ProbeComparison& comparison = comparisons[index];
        others.push_back({{"id", runs[index + 1].id},
                          {"slowdown", comparison.has_slowdown(least_slowdown)},
                          {"sentence", comparison.sentence},
                          {"differences", array_of(comparison.differences, difference_json)},
                          {"warnings", json_of(comparison.warnings)},
                          {"probes", array_of(comparison.changes, metric_change_json)}});
    }
    return printed({{"baseline", runs.front().id}, {"runs", others}});
}

} // namespace splitpoint::cli
