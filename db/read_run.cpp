#include "db/packing.hpp"
#include "db/rows.hpp"
#include "db/schema.hpp"
#include "engine/core/protocol/json_text.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>

namespace splitpoint::db::rows {
namespace {

template <class T>
T stored_json(const Connection& connection, RunId id, const SQLite::Column& column) {
    try {
        return from_json_text<T>(column.getText());
    } catch (const InputError& error) {
        connection.refuse_as_damaged(fmt::format("in run {}: {}", id, error.what()));
    }
}

std::vector<Point> read_points(Connection& connection, RunId id, Timelines timelines) {
    auto row = connection.query(R"(SELECT json, samples_s, fresh_samples_s,
                                       CASE WHEN ?2 THEN (SELECT json FROM timelines WHERE run = ?1 AND point = id) END
                                   FROM points WHERE run = ?1 ORDER BY id)",
                                id, timelines == Timelines::load);
    std::vector<Point> points;
    while (row.executeStep()) {
        auto& point = points.emplace_back(stored_json<Point>(connection, id, row.getColumn(0)));
        point.samples_s = unpack<double>(row.getColumn(1));
        point.fresh_samples_s = unpack<double>(row.getColumn(2));
        if (!row.isColumnNull(3)) {
            point.timeline = stored_json<Timeline>(connection, id, row.getColumn(3));
        }
    }
    return points;
}

} // namespace

Run run(Connection& connection, RunId id, Timelines timelines) {
    const auto head = summary(connection, id);
    auto details = connection.query("SELECT version, plan, hardware, warnings, via, folder FROM runs JOIN "
                                    "run_details ON run = id WHERE id = ?",
                                    id);
    if (!details.executeStep()) {
        connection.refuse_as_damaged(fmt::format("run {} has no plan", id));
    }
    Run run{.id = id,
            .uid = head.uid,
            .started = head.started,
            .duration_s = head.duration_s,
            .status = head.status,
            .message = head.message,
            .version = details.getColumn(0).getString(),
            .source = head.source,
            .annotation = head.annotation,
            .plan = stored_json<Plan>(connection, id, details.getColumn(1)),
            .warnings = stored_json<std::vector<Warning>>(connection, id, details.getColumn(3)),
            .points = read_points(connection, id, timelines)};
    if (!details.isColumnNull(2)) {
        run.hardware = stored_json<Hardware>(connection, id, details.getColumn(2));
    }
    auto study = connection.query("SELECT json FROM studies WHERE run = ? ORDER BY m, n, k", id);
    while (study.executeStep()) {
        run.studies.push_back(stored_json<Study>(connection, id, study.getColumn(0)));
    }
    if (!details.isColumnNull(4)) {
        run.remote = Remote{details.getColumn(4).getString(), details.getColumn(5).getString()};
    }
    auto probe = connection.query("SELECT json FROM probes WHERE run = ? ORDER BY rowid", id);
    while (probe.executeStep()) {
        run.probes.push_back(stored_json<ProbeResult>(connection, id, probe.getColumn(0)));
    }
    if (head.workload == profile_workload &&
        connection.sqlite().execAndGet("PRAGMA user_version").getUInt() >= schema_of_profiles) {
        if (auto profile = connection.query("SELECT json FROM profiles WHERE run = ?", id);
            profile.executeStep()) {
            run.profile = stored_json<Profile>(connection, id, profile.getColumn(0));
        }
    }
    return run;
}

std::vector<Plan> plans(Connection& connection, const std::vector<RunId>& ids) {
    auto row = connection.query("SELECT plan FROM run_details WHERE run = ?");
    std::vector<Plan> found;
    found.reserve(ids.size());
    for (const RunId id : ids) {
        found.push_back(with_values(row, id).executeStep()
                            ? stored_json<Plan>(connection, id, row.getColumn(0))
                            : Plan{});
    }
    return found;
}

Timeline timeline(Connection& connection, RunId id, int point_id) {
    auto row = connection.query("SELECT json FROM timelines WHERE run = ? AND point = ?", id, point_id);
    return row.executeStep() ? stored_json<Timeline>(connection, id, row.getColumn(0)) : Timeline{};
}

} // namespace splitpoint::db::rows
