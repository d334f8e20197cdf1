#include "db/store.hpp"

#include "db/byte_lock.hpp"
#include "db/connection.hpp"
#include "db/grid_numbers.hpp"
#include "db/rows.hpp"
#include "db/schema.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace splitpoint::db {
namespace {

/// A repeated id would replace the earlier point, and lose it without a word.
void require_distinct_ids(const std::vector<Point>& points) {
    std::set<int> ids;
    for (const auto& point : points) {
        if (!ids.insert(point.id).second) {
            throw InputError(fmt::format("the run has two points with the id {}", point.id));
        }
    }
}

/// The original of an imported run may have been refined or resumed since. Returns whether it has.
bool add_what_is_new(Connection& connection, RunId id, Run later) {
    const Run stored = rows::run(connection, id, Timelines::skip);
    if (stored.source.empty()) {
        return false;
    }
    std::map<int, const Point*> known;
    for (const Point& point : stored.points) {
        known[point.id] = &point;
    }
    const auto samples = [](const Point& point) { return point.timing ? point.timing->samples : 0; };
    std::erase_if(later.points, [&](const Point& point) {
        const auto same = known.find(point.id);
        // A point that came with its samples is never replaced by a row of figures.
        return same != known.end() && (samples(point) <= samples(*same->second) ||
                                       point.samples_s.size() < same->second->samples_s.size());
    });
    if (later.probes.size() <= stored.probes.size()) {
        later.probes.clear();
    }
    if (later.points.empty() && later.probes.empty()) {
        return false;
    }
    rows::add_results(connection, id, later.points, later.studies);
    rows::add_probes(connection, id, later.probes);
    rows::add_warnings(connection, id, later.warnings);
    if (later.status == RunStatus::done) {
        connection.execute("UPDATE runs SET status = 'done', message = '' WHERE id = ?", id);
    }
    return true;
}

Insertion add_unless_known(Connection& connection, const Run& run, const GridNumbers& grids) {
    require_distinct_ids(run.points);
    // A deleted run may hold more than its export, so it gives up only its uid and can still be restored.
    // The uid's beginning stays, as that marks an example.
    connection.execute("UPDATE runs SET uid = substr(uid, 1, 8) || lower(hex(randomblob(12))) WHERE uid = ? "
                       "AND deleted IS NOT NULL",
                       run.uid);
    if (auto known = connection.query("SELECT id FROM runs WHERE uid = ?", run.uid); known.executeStep()) {
        const RunId id = known.getColumn(0).getInt64();
        return {.id = id, .added = add_what_is_new(connection, id, run)};
    }
    const RunId id = rows::add_run(connection, run);
    rows::set_annotation(connection, id, grids.annotation_of(run));
    rows::add_results(connection, id, run.points, run.studies);
    rows::add_probes(connection, id, run.probes);
    connection.execute(R"(UPDATE runs SET status = 'interrupted', message = 'it was exported while it ran'
                          WHERE id = ? AND status = 'running')",
                       id);
    return {.id = id, .added = true};
}

} // namespace

Store::Store(const std::filesystem::path& file) : connection_(std::make_shared<Connection>(file)) {
    prepare_schema(*connection_, migrations(), schema_of_runs);
}

const std::filesystem::path& Store::path() const {
    return connection_->path();
}

Recording Store::begin(const Plan& plan, const Hardware& hardware, const std::string& version,
                       const std::optional<Remote>& remote) {
    const Run run{.version = version,
                  .annotation = {.name = plan.name},
                  .plan = plan,
                  .hardware = hardware,
                  .remote = remote};
    return record([&] { return rows::add_run(*connection_, run); });
}

Recording Store::reopen(RunId id) {
    return record([id] { return id; });
}

Recording Store::record(const std::function<RunId()>& choose_run) {
    std::unique_ptr<Recording> recording;
    connection_->write(
        [&] { recording = std::make_unique<Recording>(Recording(connection_, choose_run())); });
    return std::move(*recording);
}

Insertion Store::insert(const Run& run) {
    return insert_all({&run, 1}).front();
}

std::vector<Insertion> Store::insert_all(std::span<const Run> runs) {
    if (std::ranges::any_of(runs, [](const Run& run) { return run.profile.has_value(); })) {
        prepare_schema(*connection_, migrations(), schema_of_profiles);
    }
    std::vector<Insertion> insertions;
    connection_->write([&] {
        const GridNumbers grids(*connection_, runs);
        for (const auto& run : runs) {
            insertions.push_back(add_unless_known(*connection_, run, grids));
        }
    });
    return insertions;
}

Run Store::load(RunId id, Timelines timelines) const {
    Run run;
    connection_->read([&] { run = rows::run(*connection_, id, timelines); });
    return run;
}

std::vector<Plan> Store::plans(const std::vector<RunId>& ids) const {
    std::vector<Plan> plans;
    connection_->read([&] { plans = rows::plans(*connection_, ids); });
    return plans;
}

Timeline Store::timeline(RunId id, int point_id) const {
    Timeline timeline;
    connection_->read([&] { timeline = rows::timeline(*connection_, id, point_id); });
    return timeline;
}

RunSummary Store::summary(RunId id) const {
    RunSummary summary;
    connection_->read([&] { summary = rows::summary(*connection_, id); });
    return summary;
}

std::vector<RunSummary> Store::list(const RunFilter& filter) const {
    std::vector<RunSummary> runs;
    connection_->read([&] { runs = rows::summaries(*connection_, filter); });
    return runs;
}

std::vector<RunSummary> Store::trusted_runs(const std::string& host, const std::string& workload,
                                            Precision precision) const {
    return list({.trusted = true, .host = host, .workload = workload, .precision = precision});
}

void Store::annotate(RunId id, const Annotation& annotation) {
    edit_annotations({id}, [&](Annotation& stored) { stored = annotation; });
}

std::vector<Annotation> Store::edit_annotations(const std::vector<RunId>& ids, const AnnotationEdit& edit) {
    std::vector<Annotation> annotations;
    connection_->write([&] {
        for (const RunId id : ids) {
            edit(annotations.emplace_back(rows::summary(*connection_, id).annotation));
            rows::set_annotation(*connection_, id, annotations.back());
        }
    });
    return annotations;
}

void Store::pin_baseline(std::optional<RunId> id) {
    connection_->write([&] {
        connection_->execute("UPDATE runs SET baseline = 0 WHERE baseline");
        if (id) {
            connection_->execute("UPDATE runs SET baseline = 1 WHERE id = ?",
                                 rows::summary(*connection_, *id).id);
        }
    });
}

std::optional<RunId> Store::baseline() const {
    std::optional<RunId> id;
    connection_->read([&] {
        if (auto row = connection_->query("SELECT id FROM runs WHERE baseline AND deleted IS NULL");
            row.executeStep()) {
            id = row.getColumn(0).getInt64();
        }
    });
    return id;
}

void Store::remove(const std::vector<RunId>& ids) {
    connection_->write([&] {
        connection_->execute(
            "DELETE FROM runs WHERE deleted < strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-30 days')");
        auto hide =
            connection_->query("UPDATE runs SET deleted = strftime('%Y-%m-%dT%H:%M:%SZ') WHERE id = ?");
        for (const RunId id : std::set(ids.begin(), ids.end())) {
            if (rows::summary(*connection_, id).status == RunStatus::running) {
                throw InputError(fmt::format("run {} is still running; stop it before deleting it", id));
            }
            with_values(hide, id).exec();
        }
    });
}

std::vector<RunId> Store::restore(const std::vector<RunId>& ids) {
    std::vector<RunId> restored;
    connection_->write([&] {
        auto show = connection_->query("UPDATE runs SET deleted = NULL WHERE id = ?");
        for (const RunId id : ids) {
            if (with_values(show, id).exec() > 0) {
                restored.push_back(id);
            }
        }
    });
    return restored;
}

void Store::purge(const std::vector<RunId>& ids) {
    connection_->write([&] {
        auto erase = connection_->query("DELETE FROM runs WHERE id = ? AND deleted IS NOT NULL");
        for (const RunId id : ids) {
            with_values(erase, id).exec();
        }
    });
}

std::optional<Revision> Store::revision() const {
    Revision revision{.by_this_store = connection_->sqlite().getTotalChanges()};
    const bool read = connection_->try_read([&] {
        revision.by_others = connection_->sqlite().execAndGet("PRAGMA data_version").getInt64();
        // A writer that dies changes no byte of the database, only its lock.
        auto row = connection_->query("SELECT id FROM runs WHERE status = 'running'");
        while (row.executeStep()) {
            if (const RunId id = row.getColumn(0).getInt64();
                ByteLock::is_held(connection_->lock_file(), id)) {
                revision.live_runs.push_back(id);
            }
        }
    });
    return read ? std::optional(revision) : std::nullopt;
}

} // namespace splitpoint::db
