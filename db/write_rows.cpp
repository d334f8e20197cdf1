#include "db/packing.hpp"
#include "db/rows.hpp"
#include "engine/core/protocol/json_text.hpp"
#include "engine/core/text/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

namespace splitpoint::db::rows {
namespace {

std::string new_uid() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

std::vector<std::string> names_of_devices(const Run& run) {
    auto names = run.plan.devices;
    if (run.hardware) {
        const auto& known = run.hardware->devices;
        for (auto& name : names) {
            const auto device = std::ranges::find(known, name, &DeviceInfo::id);
            if (device != known.end() && !device->name.empty()) {
                name = device->name;
            }
        }
    }
    return names;
}

Blob pack_sizes(const std::vector<Shape>& sizes) {
    const std::set<Shape> rising(sizes.begin(), sizes.end());
    return pack(std::vector<Shape>(rising.begin(), rising.end()));
}

std::string json_without_bulk(Point point) {
    point.samples_s.clear();
    point.fresh_samples_s.clear();
    point.timeline = {};
    return to_json_text(point);
}

void add_points(Connection& connection, RunId id, const std::vector<Point>& points) {
    auto add = connection.query("INSERT OR REPLACE INTO points (run, id, m, n, k, status, gflops, json, "
                                "samples_s, fresh_samples_s) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    auto add_timeline =
        connection.query("INSERT OR REPLACE INTO timelines (run, point, json) VALUES (?, ?, ?)");
    auto drop_timeline = connection.query("DELETE FROM timelines WHERE run = ? AND point = ?");
    for (const auto& point : points) {
        const auto& [m, n, k] = point.setting.shape;
        std::optional<double> gflops;
        if (point.timing && is_usable(point)) {
            gflops = point.timing->gflops;
        }
        with_values(add, id, point.id, m, n, k, name_of(point.status), gflops, json_without_bulk(point),
                    pack(point.samples_s), pack(point.fresh_samples_s))
            .exec();
        if (point.timeline == Timeline{}) {
            with_values(drop_timeline, id, point.id).exec();
        } else {
            with_values(add_timeline, id, point.id, to_json_text(point.timeline)).exec();
        }
    }
}

void update_summary(Connection& connection, RunId id, const std::vector<Point>& new_points) {
    auto sizes = summary(connection, id).sizes;
    for (const auto& point : new_points) {
        sizes.push_back(point.setting.shape);
    }
    connection.execute(R"(UPDATE runs SET sizes = ?2, (points, bad_points, top_gflops) = (
                              SELECT count(*), count(*) FILTER (WHERE status IN ('wrong', 'failed')), max(gflops)
                              FROM points WHERE run = ?1)
                          WHERE id = ?1)",
                       id, pack_sizes(sizes));
}

} // namespace

RunId add_run(Connection& connection, const Run& run) {
    const auto& plan = run.plan;
    connection.execute(
        R"(INSERT INTO runs (uid, started, duration_s, status, message, version, source, workload,
                                            precision, memory, devices, device_names, host, sizes)
                          VALUES (?, coalesce(nullif(?, ''), strftime('%Y-%m-%dT%H:%M:%SZ')),
                                  ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
        run.uid.empty() ? new_uid() : run.uid, run.started, run.duration_s, name_of(run.status), run.message,
        run.version, run.source, plan.goal == Goal::probe ? probe_workload : plan.workload,
        name_of(plan.precision), name_of(plan.memory), pack_words(plan.devices),
        pack_words(names_of_devices(run)), run.hardware ? run.hardware->host : "", pack_sizes(plan.sizes));
    const RunId id = connection.sqlite().getLastInsertRowid();
    connection.execute(
        "INSERT INTO run_details (run, plan, hardware, warnings) VALUES (?, ?, ?, ?)", id, to_json_text(plan),
        run.hardware ? std::optional(to_json_text(*run.hardware)) : std::nullopt, to_json_text(run.warnings));
    if (run.remote) {
        connection.execute("UPDATE run_details SET via = ?, folder = ? WHERE run = ?", run.remote->via,
                           run.remote->folder, id);
    }
    if (run.profile) {
        connection.execute("INSERT INTO profiles (run, json) VALUES (?, ?)", id, to_json_text(*run.profile));
    }
    set_annotation(connection, id, run.annotation);
    return id;
}

void add_results(Connection& connection, RunId id, const std::vector<Point>& points,
                 const std::vector<Study>& studies) {
    if (!points.empty()) {
        add_points(connection, id, points);
        update_summary(connection, id, points);
    }
    auto add = connection.query("INSERT OR REPLACE INTO studies (run, m, n, k, json) VALUES (?, ?, ?, ?, ?)");
    for (const auto& study : studies) {
        with_values(add, id, study.shape.m, study.shape.n, study.shape.k, to_json_text(study)).exec();
    }
}

void add_probes(Connection& connection, RunId id, const std::vector<ProbeResult>& probes) {
    if (probes.empty()) {
        return;
    }
    // An update keeps the row, and so the order in which the probes first arrived.
    auto add = connection.query(R"(INSERT INTO probes (run, device, name, status, json) VALUES (?, ?, ?, ?, ?)
                                   ON CONFLICT DO UPDATE SET status = excluded.status, json = excluded.json)");
    for (const auto& probe : probes) {
        with_values(add, id, probe.device, probe.name, name_of(probe.status), to_json_text(probe)).exec();
    }
    connection.execute(R"(UPDATE runs SET (points, bad_points) = (
                              SELECT count(*), count(*) FILTER (WHERE status IN ('wrong', 'failed'))
                              FROM probes WHERE run = ?1)
                          WHERE id = ?1)",
                       id);
}

void add_warnings(Connection& connection, RunId id, const std::vector<Warning>& warnings) {
    if (warnings.empty()) {
        return;
    }
    auto row = connection.query("SELECT warnings FROM run_details WHERE run = ?", id);
    row.executeStep();
    auto all = from_json_text<std::vector<Warning>>(row.getColumn(0).getString());
    for (const auto& warning : warnings) {
        if (const auto same = std::ranges::find(all, warning.code, &Warning::code); same != all.end()) {
            *same = warning;
        } else {
            all.push_back(warning);
        }
    }
    connection.execute("UPDATE run_details SET warnings = ? WHERE run = ?", to_json_text(all), id);
}

void set_annotation(Connection& connection, RunId id, const Annotation& annotation) {
    connection.execute("UPDATE runs SET name = ?, tags = ?, notes = ?, untrusted = ? WHERE id = ?",
                       annotation.name, pack_words(annotation.tags), annotation.notes, annotation.untrusted,
                       id);
}

} // namespace splitpoint::db::rows
