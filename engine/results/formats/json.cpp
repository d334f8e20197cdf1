#include "engine/core/protocol/json.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/core/types/emulated.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/emulation_gain.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "engine/results/analysis/verdict.hpp"
#include "engine/results/formats/columns.hpp"
#include "engine/results/formats/export.hpp"
#include "engine/results/formats/tradeoff_json.hpp"
#include "engine/results/formats/verdict_json.hpp"
#include "engine/results/profile/json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace splitpoint::formats {
namespace {

struct JsonField {
    Json operator()(std::monostate /*absent*/) const { return nullptr; }
    Json operator()(const std::vector<Warning>& labels) const { return json_of(labels); }
    template <class T>
    Json operator()(const T& value) const {
        return value;
    }
};

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

void put_interval(Json& object, const char* low, const char* high, const std::optional<Interval>& interval) {
    object[low] = interval ? Json(interval->low) : Json();
    object[high] = interval ? Json(interval->high) : Json();
}

std::string device_id(const Run& run, int device) {
    const auto& ids = run.plan.devices;
    return device >= 0 && device < std::ssize(ids) ? ids[device] : fmt::format("device {}", device);
}

/// Adds the protocol's Run, the CSV's fields and the verdicts to a document.
void put_run(Json& document, const Run& run) {
    auto stored = json_of(run);
    for (auto& [key, value] : stored.items()) {
        document[key] = std::move(value);
    }
    document["warnings"] = json_of(run.warnings);
    auto points = Json::array();
    for (std::size_t i = 0; i < run.points.size(); ++i) {
        auto& point = points.emplace_back();
        for (const auto& column : point_columns()) {
            point[std::string(column.name)] = std::visit(JsonField{}, column.cell(run, run.points[i]));
        }
        for (auto& [key, value] : document["points"][i].items()) {
            point[key] = std::move(value);
        }
    }
    document["points"] = std::move(points);
    if (run.profile) {
        document["exit_status"] = run.profile->exit_status;
        profiles::put_routines(document, {.profile = *run.profile});
    }
    auto& best = document["best"] = Json::array();
    for (const auto& verdict : analysis::verdicts_of(run)) {
        best.push_back(verdict_json(run, verdict));
    }
    if (const auto crossover = analysis::emulation_crossover(run)) {
        const std::optional<Shape>& from = crossover->from;
        document["emulation_pays_from"] =
            from ? Json{{"m", from->m}, {"n", from->n}, {"k", from->k}} : Json();
    }
    document["tradeoffs"] = tradeoffs_json(run);
}

Json whole_run(const Run& run) {
    Json document{{"format", run_format_name}, {"format_version", run_format_version}};
    put_run(document, run);
    return document;
}

Json naming_event(const char* what, int process, int thread, const std::string& name) {
    return {{"ph", "M"}, {"name", what}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}};
}

/// Trace viewers need the spans of one track to nest, so overlapping ones get tracks of their own.
class Tracks {
public:
    explicit Tracks(Json& events) : events_(events) {}

    /// Spans must come by rising start.
    int place(const Span& span) {
        auto& lane = lanes_[{span.device, span.activity}];
        auto track =
            std::ranges::find_if(lane, [&](const Track& known) { return known.end_s <= span.start_s; });
        if (track == lane.end()) {
            const auto name = name_of(span.activity);
            events_.push_back(
                naming_event("thread_name", span.device + 1, next_id_,
                             lane.empty() ? std::string(name) : fmt::format("{} {}", name, lane.size() + 1)));
            track = lane.insert(lane.end(), {.id = next_id_++});
        }
        track->end_s = span.end_s;
        return track->id;
    }

private:
    struct Track {
        int id = 0;
        double end_s = 0;
    };

    Json& events_;
    std::map<std::pair<int, Activity>, std::vector<Track>> lanes_;
    int next_id_ = 100; ///< Above the process ids: a thread with its process's id is shown as the main one.
};

} // namespace

Json verdict_json(const Run& run, const analysis::Verdict& verdict) {
    const auto& best = verdict.best;
    Json json;
    json["m"] = verdict.shape.m;
    json["n"] = verdict.shape.n;
    json["k"] = verdict.shape.k;
    json["share"] = best ? or_null(best->share) : Json();
    json["median_s"] = best ? Json(best->timing.median_s) : Json();
    json["verdict"] = name_of(verdict.kind);
    json["point"] = best ? Json(best->point_id) : Json();
    json["strategy"] = best ? Json(name_of(best->setting.strategy)) : Json();
    put_interval(json, "ci_low_s", "ci_high_s", best ? best->timing.interval_s : std::nullopt);
    json["gflops"] = best ? Json(best->timing.gflops) : Json();
    put_interval(json, "share_low", "share_high", verdict.tied);
    json["single_device"] = verdict.device ? Json(device_id(run, *verdict.device)) : Json();
    json["gain"] = verdict.gain ? Json(verdict.gain->value) : Json();
    put_interval(json, "gain_low", "gain_high", verdict.gain ? verdict.gain->interval : std::nullopt);
    json["confirmed"] = verdict.confirmed;
    json["busy_gain"] = verdict.busy_gain ? Json(verdict.busy_gain->value) : Json();
    put_interval(json, "busy_gain_low", "busy_gain_high",
                 verdict.busy_gain ? verdict.busy_gain->interval : std::nullopt);
    json["needs_samples"] = verdict.needs_samples;
    json["model_error"] = or_null(analysis::model_error(run, verdict.shape));
    json["sentence"] = verdict.sentence;
    json["detail"] = verdict.detail;
    const Point* point = best ? analysis::point_with_id(run.points, best->point_id) : nullptr;
    const Method method = point != nullptr ? method_that_ran(*point) : Method::none;
    json["method"] = method != Method::none ? Json(name_of(method)) : Json();
    json["block"] = best && best->setting.block > 0 ? Json(best->setting.block) : Json();
    if (allows_emulation(run.plan)) {
        const std::optional<analysis::Ratio> gain = analysis::emulation_gain(run, verdict.shape);
        json["emulation_gain"] = gain ? Json(gain->value) : Json();
        put_interval(json, "emulation_gain_low", "emulation_gain_high", gain ? gain->interval : std::nullopt);
    }
    return json;
}

std::string run_json(const Run& run) {
    return dump_json(whole_run(run), 1) + '\n';
}

std::string runs_json(const std::vector<Run>& runs) {
    std::string text = fmt::format(R"({{"format": "{}", "format_version": {}, "runs": [)", runs_format_name,
                                   run_format_version);
    for (const Run& run : runs) {
        text += (&run == &runs.front() ? "\n" : ",\n") + dump_json(whole_run(run));
    }
    return text + "\n]}\n";
}

std::string run_document(const Run& run) {
    Json document;
    put_run(document, run);
    for (auto& point : document["points"]) {
        for (const char* bulk : {"samples_s", "fresh_samples_s", "control_samples_s", "timeline"}) {
            point.erase(bulk);
        }
    }
    return dump_json(document, 2) + '\n';
}

std::string chrome_trace(const Run& run, const Point& point) {
    auto spans = point.timeline.spans;
    if (spans.empty()) {
        throw InputError(fmt::format("point {} of run {} has no timeline", point.id, run.id));
    }
    std::ranges::stable_sort(
        spans, {}, [](const Span& span) { return std::tuple(span.device, span.activity, span.start_s); });
    auto events = Json::array();
    Tracks tracks(events);
    std::optional<int> device;
    for (const auto& span : spans) {
        if (std::exchange(device, span.device) != span.device) {
            events.push_back(
                naming_event("process_name", span.device + 1, 0, device_label(run.plan, span.device)));
        }
        const bool transfer = span.activity == Activity::upload || span.activity == Activity::download;
        const int track = tracks.place(span);
        events.push_back({{"ph", "X"},
                          {"name", is_emulated(point, span) ? "emulated" : name_of(span.activity)},
                          {"cat", transfer ? "transfer" : "compute"},
                          {"pid", span.device + 1},
                          {"tid", track},
                          {"ts", span.start_s * 1e6},
                          {"dur", (span.end_s - span.start_s) * 1e6},
                          {"args", {{transfer ? "bytes" : "flops", span.amount}}}});
        if (span.moduli) {
            events.back()["args"]["moduli"] = *span.moduli;
        }
    }
    Json trace;
    trace["traceEvents"] = std::move(events);
    trace["displayTimeUnit"] = "ms";
    trace["otherData"] = {{"run", run.id},
                          {"name", run.annotation.name},
                          {"size", format_shape(point.setting.shape)},
                          {"setting", format_setting(point.setting) + emulation_note(point)},
                          {"total_s", point.timeline.total_s}};
    return dump_json(trace) + '\n';
}

} // namespace splitpoint::formats
