#include "app/window/overview/flags.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"

#include <algorithm>

namespace splitpoint::overview {
namespace {

/// Keys are spelled as flags are, and plan files' underscores are understood too.
std::string key_in(const QString& text) {
    return text.trimmed().toLower().replace('_', '-').toStdString();
}

Measure measure_named(const std::string& key) {
    const auto* found = std::ranges::find(measure_names, key, &MeasureName::key);
    if (found == measure_names.end()) {
        std::vector<std::string> known(measure_names.size());
        std::ranges::transform(measure_names, known.begin(), &MeasureName::key);
        throw InputError("an overview has no metric " + in_quotes(key) + "; choose from " + joined(known));
    }
    return static_cast<Measure>(found - measure_names.begin());
}

} // namespace

QList<QCommandLineOption> chart_flags() {
    return {{"x", "Draw the runs' overview against this setting, such as threads, slice or size.", "SETTING"},
            {{"colour", "color"}, "The setting that the overview's colours stand for, or none.", "SETTING"},
            {"panel", "The setting that has a panel for each value, or none.", "SETTING"},
            {"where", "Draw only this value of a setting, such as precision=f32. May be repeated.",
             "SETTING=VALUE"}};
}

std::optional<ChartRequest> request_from(const QCommandLineParser& parser) {
    const std::string metric = parser.value("metric").toLower().toStdString();
    const QString view = parser.value("view").toLower();
    const auto* named = std::ranges::find(measure_names, metric, &MeasureName::key);
    const bool has_own_metric =
        named != measure_names.end() && named - measure_names.begin() > static_cast<int>(Measure::rate);
    if (view != view_name && !has_own_metric &&
        std::ranges::none_of(chart_flags(), [&](const auto& flag) { return parser.isSet(flag); })) {
        return std::nullopt;
    }
    if ((parser.isSet("view") && view != view_name) || parser.isSet("point")) {
        throw InputError("--x, --colour, --panel, --where and their metrics belong to the view overview");
    }
    ChartRequest request{
        .measure = parser.isSet("metric") ? measure_named(metric) : Measure::time,
        .wishes = {key_in(parser.value("x")), key_in(parser.value("colour")), key_in(parser.value("panel"))}};
    for (const QString& condition : parser.values("where")) {
        if (!condition.contains('=')) {
            throw InputError("--where takes a setting and a value, such as precision=f32");
        }
        request.wishes.only[key_in(condition.section('=', 0, 0))] = condition.section('=', 1).toStdString();
    }
    return request;
}

} // namespace splitpoint::overview
