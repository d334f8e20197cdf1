#include "engine/results/formats/tradeoff_json.hpp"

#include "engine/core/plan/tradeoff.hpp"
#include "engine/results/analysis/tradeoff.hpp"

#include <nlohmann/json.hpp>

namespace splitpoint::formats {
namespace {

Json alternative_json(const Alternative& each, const analysis::TradeoffAnswer& answer) {
    const bool is_wrong = analysis::is_wrong(each);
    const auto& interval = each.timing.interval_s;
    return {{"precision", name_of(each.precision)},
            {"method", name_of(each.method)},
            {"accuracy", each.accuracy},
            {"moduli", each.moduli},
            {"status", is_wrong ? "wrong" : (analysis::was_declined(each) ? "declined" : "ok")},
            {"median_s", is_wrong ? Json() : Json(each.timing.median_s)},
            {"ci_low_s", interval ? Json(interval->low) : Json()},
            {"ci_high_s", interval ? Json(interval->high) : Json()},
            {"speed", is_wrong ? Json() : Json(analysis::ratio_of(answer.native->timing, each.timing).value)},
            {"element_error", each.element_error},
            {"error", each.error}};
}

} // namespace

Json tradeoffs_json(const Run& run) {
    Json answers = Json::array();
    for (const analysis::TradeoffAnswer& answer : analysis::tradeoff_answers(run)) {
        Json alternatives = Json::array();
        for (const Alternative& each : answer.tradeoff->alternatives) {
            alternatives.push_back(alternative_json(each, answer));
        }
        const int device = answer.tradeoff->device;
        const bool has_interval = answer.gain && answer.gain->interval;
        answers.push_back(
            {{"m", answer.shape.m},
             {"n", answer.shape.n},
             {"k", answer.shape.k},
             {"device", device < std::ssize(run.plan.devices) ? Json(run.plan.devices[device]) : Json()},
             {"accuracy", accuracy_of(run.plan)},
             {"fastest", answer.fastest != nullptr ? alternative_json(*answer.fastest, answer) : Json()},
             {"promised", answer.is_promised},
             {"gain", answer.gain ? Json(answer.gain->value) : Json()},
             {"gain_low", has_interval ? Json(answer.gain->interval->low) : Json()},
             {"gain_high", has_interval ? Json(answer.gain->interval->high) : Json()},
             {"sentence", answer.sentence},
             {"detail", answer.detail},
             {"alternatives", std::move(alternatives)}});
    }
    return answers;
}

} // namespace splitpoint::formats
