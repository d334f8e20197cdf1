#include "app/cli/documents.hpp"

#include "app/cli/json_parts.hpp"
#include "app/services/session/remote.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/protocol/json.hpp"
#include "engine/core/text/names.hpp"
#include "engine/results/analysis/bottleneck.hpp"
#include "engine/results/formats/export.hpp"

#include <nlohmann/json.hpp>

namespace splitpoint::cli {
namespace {

Json summary_json(const db::RunSummary& run) {
    return {{"id", run.id},
            {"status", name_of(run.status)},
            {"message", run.message},
            {"uid", run.uid},
            {"name", run.annotation.name},
            {"tags", run.annotation.tags},
            {"notes", run.annotation.notes},
            {"untrusted", nullable(run.annotation.untrusted)},
            {"baseline", run.baseline},
            {"started", run.started},
            {"duration_s", run.duration_s},
            {"source", run.source},
            {"host", run.host},
            {"workload", run.workload},
            {"precision", name_of(run.precision)},
            {"memory", name_of(run.memory)},
            {"sizes", array_of(run.sizes, shape_json)},
            {"devices", run.devices},
            {"device_names", run.device_names},
            {"point_count", run.points},
            {"bad_point_count", run.bad_points},
            {"top_gflops", nullable(run.top_gflops)},
            {"top_is_equivalent", is_shortcut({.workload = run.workload}, run.top_method)},
            {"emulation_accuracy", nullable(run.emulation)}};
}

Json change_json(const Shape& shape, const Timing& before, const Timing& after, const analysis::Ratio& ratio,
                 analysis::Change change) {
    Json json = shape_json(shape);
    json.update({{"before_s", before.median_s}, {"after_s", after.median_s}});
    json.update(ratio_json(ratio));
    json["change"] = name_of(change);
    return json;
}

Json point_change_json(const analysis::PointChange& point) {
    const Setting& setting = point.setting;
    Json json = change_json(setting.shape, point.before, point.after, point.ratio, point.change);
    json.update({{"strategy", name_of(setting.strategy)},
                 {"share", nullable(point.share)},
                 {"shares", setting.shares},
                 {"chunks", setting.chunks},
                 {"method", name_of(setting.method)},
                 {"block", setting.block},
                 {"launch_order", name_of(setting.order)},
                 {"series", setting.series}});
    return json;
}

Json optimum_change_json(const analysis::OptimumChange& optimum) {
    Json json = change_json(optimum.shape, optimum.before.timing, optimum.after.timing, optimum.ratio,
                            optimum.change);
    json.update({{"before_share", nullable(optimum.before.share)},
                 {"after_share", nullable(optimum.after.share)},
                 {"moved", optimum.moved},
                 {"sentence", optimum.sentence}});
    return json;
}

Json compared_json(const ComparedRun& other, double least_slowdown) {
    const analysis::Comparison& comparison = other.comparison;
    return {{"id", other.id},
            {"slowdown", analysis::has_slowdown(comparison, least_slowdown)},
            {"sentence", comparison.sentence},
            {"differences", array_of(comparison.differences, difference_json)},
            {"warnings", json_of(comparison.warnings)},
            {"points", array_of(comparison.points, point_change_json)},
            {"optima", array_of(comparison.optima, optimum_change_json)}};
}

} // namespace

std::string printed(const Json& json) {
    return dump_json(json, 2) + "\n";
}

Json shape_json(const Shape& shape) {
    return {{"m", shape.m}, {"n", shape.n}, {"k", shape.k}};
}

Json ratio_json(const analysis::Ratio& ratio) {
    return {{"ratio", ratio.value},
            {"ratio_low", ratio.interval ? Json(ratio.interval->low) : Json()},
            {"ratio_high", ratio.interval ? Json(ratio.interval->high) : Json()}};
}

Json difference_json(const analysis::Difference& difference) {
    return {{"what", difference.what}, {"before", difference.before}, {"after", difference.after}};
}

std::string error_document(std::string_view code, const std::string& message) {
    return printed({{"error", {{"code", code}, {"message", message}}}});
}

std::string hardware_document(const Hardware& hardware) {
    return printed(json_of(hardware));
}

std::string presets_document(const std::vector<Preset>& presets) {
    return printed(array_of(presets, [](const Preset& preset) {
        return Json{{"id", preset.id},
                    {"title", preset.title},
                    {"description", preset.description},
                    {"plan", json_of(preset.plan)}};
    }));
}

std::string plan_document(const Plan& plan, const Remote& remote) {
    return printed({{"plan", json_of(plan)},
                    {"point_count", count_points(plan)},
                    {"host_bytes", most_host_bytes(plan)},
                    {"command", command_line(plan) + remote_flags(remote)}});
}

std::string point_document(const Run& run, const Point& point) {
    const auto bottleneck = analysis::bottleneck_of(point, run);
    Json json = json_of(point);
    json.update({{"run", run.id},
                 {"share", nullable(share_of(point))},
                 {"bottleneck", bottleneck ? Json(bottleneck->sentence) : Json()}});
    return printed(json);
}

std::string product_document(const MultiplyOutcome& product) {
    Json json{{"status", name_of(product.status)},          {"message", product.message},
              {"output", product.plan.output_file},         {"devices", product.plan.devices},
              {"split_from", nullable(product.split_from)}, {"split_reason", product.split_reason},
              {"warnings", json_of(product.warnings)},      {"point", nullptr}};
    if (product.point) {
        json["point"] = json_of(*product.point);
        json["point"].erase("timeline");
    }
    if (const std::string reason = method_sentence(product); !reason.empty()) {
        json["method_reason"] = reason;
    }
    return printed(json);
}

std::string list_document(const std::vector<db::RunSummary>& runs) {
    return printed(array_of(runs, summary_json));
}

std::string comparison_document(const Run& baseline, const std::vector<ComparedRun>& others,
                                double least_slowdown) {
    return printed({{"baseline", baseline.id}, {"runs", array_of(others, [&](const ComparedRun& other) {
                                                    return compared_json(other, least_slowdown);
                                                })}});
}

std::string export_document(const std::vector<RunId>& ids, const std::string& file) {
    return printed({{"id", ids.front()}, {"output", file}, {"ids", ids}});
}

} // namespace splitpoint::cli
