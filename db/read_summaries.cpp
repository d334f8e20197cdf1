#include "db/byte_lock.hpp"
#include "db/packing.hpp"
#include "db/rows.hpp"
#include "db/settled_status.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <sstream>

namespace splitpoint::db::rows {
namespace {

std::string select_summaries(std::string_view conditions) {
    return fmt::format(
        R"(SELECT id, uid, started, duration_s, status, message, source, name, tags, notes, untrusted,
                                 baseline, workload, precision, memory, sizes, devices, device_names, host, points,
                                 bad_points, top_gflops,
                                 (SELECT ifnull(json_extract(plan, '$.accuracy'), 0) FROM run_details
                                  WHERE run = runs.id AND
                                        CASE WHEN instr(plan, 'emulated') AND json_valid(plan)
                                        THEN instr(json_extract(plan, '$.methods', '$.strategy'), 'emulated') END)
                          FROM runs WHERE {} ORDER BY id DESC)",
        conditions);
}

template <class Enum>
Enum stored_name(const Connection& connection, const SQLite::Column& column) {
    const auto value = from_name<Enum>(column.getText());
    if (!value) {
        connection.refuse_as_damaged(fmt::format("a run has an unknown {}", column.getName()));
    }
    return *value;
}

/// Only the few runs that need it have their points looked at, as a list may have thousands of runs.
Method top_method(Connection& connection, const RunSummary& run) {
    const WorkloadKind* kind = find_kind(run.workload);
    const auto may_have_run = [&](const MethodTraits& method) {
        return method.shortcut && (!method.on_request || run.emulation);
    };
    if (kind == nullptr || std::ranges::none_of(kind->methods, may_have_run)) {
        return Method::none;
    }
    auto row = connection.query(R"(SELECT json_extract(json, '$.method') FROM points
                                   WHERE run = ? AND gflops = ? AND json_valid(json) LIMIT 1)",
                                run.id, run.top_gflops);
    return from_name<Method>(row.executeStep() ? row.getColumn(0).getString() : "").value_or(Method::none);
}

RunSummary summary_from(Connection& connection, const SQLite::Statement& row) {
    auto next = [&row, index = 0]() mutable { return row.getColumn(index++); };
    RunSummary run;
    run.id = next().getInt64();
    run.uid = next().getString();
    run.started = next().getString();
    run.duration_s = next().getDouble();
    run.status = stored_name<RunStatus>(connection, next());
    run.message = next().getString();
    run.source = next().getString();
    run.annotation.name = next().getString();
    run.annotation.tags = unpack_words(next().getText());
    run.annotation.notes = next().getString();
    if (const auto reason = next(); !reason.isNull()) {
        run.annotation.untrusted = reason.getString();
    }
    run.baseline = next().getInt() != 0;
    run.workload = next().getString();
    run.precision = stored_name<Precision>(connection, next());
    run.memory = stored_name<MemoryMode>(connection, next());
    run.sizes = unpack<Shape>(next());
    run.devices = unpack_words(next().getText());
    run.device_names = unpack_words(next().getText());
    run.host = next().getString();
    run.points = next().getInt();
    run.bad_points = next().getInt();
    const auto top = next();
    if (const auto accuracy = next(); !accuracy.isNull()) {
        run.emulation = accuracy.getDouble();
    }
    if (!top.isNull()) {
        run.top_gflops = top.getDouble();
        run.top_method = top_method(connection, run);
    }
    // A writer lets go of the lock only after committing the final status, which it cannot do while we read.
    if (run.status == RunStatus::running) {
        settle_status(run, ByteLock::is_held(connection.lock_file(), run.id));
    }
    return run;
}

std::string folded(std::string text) {
    for (char& c : text) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return text;
}

bool has_words(const RunSummary& run, const std::vector<std::string>& words) {
    const auto& [name, tags, notes, untrusted] = run.annotation;
    const auto text = folded(fmt::format("{} {} {} {} {} {} {}", name, pack_words(tags), notes, run.source,
                                         run.host, pack_words(run.devices), pack_words(run.device_names)));
    return std::ranges::all_of(words, [&](const auto& word) { return text.find(word) != std::string::npos; });
}

} // namespace

RunSummary summary(Connection& connection, RunId id) {
    auto row = connection.query(select_summaries("id = ? AND deleted IS NULL").c_str(), id);
    if (!row.executeStep()) {
        throw InputError(fmt::format("there is no run {}", id));
    }
    return summary_from(connection, row);
}

std::vector<RunSummary> summaries(Connection& connection, const RunFilter& filter) {
    const auto sql = select_summaries(R"(
        (?1 IS NULL OR instr(char(10) || tags, char(10) || ?1 || char(10))) AND
        (?2 IS NULL OR ?2 = (untrusted IS NULL)) AND ?10 = (deleted IS NOT NULL) AND
        (?3 IS NULL OR ?3 = host) AND (?4 IS NULL OR ?4 = workload) AND (?5 IS NULL OR ?5 = precision) AND
        (NOT ?6 OR EXISTS (SELECT 1 FROM points
                           WHERE run = runs.id AND m = ?7 AND gflops IS NOT NULL AND
                                 (n = ?8 AND k = ?9 OR ?7 = ?8 AND ?8 = ?9 AND n IN (0, m) AND k = 0))))");
    const auto size = filter.size.value_or(Shape{});
    const auto precision = filter.precision ? std::optional(name_of(*filter.precision)) : std::nullopt;
    auto row = connection.query(sql.c_str(), filter.tag, filter.trusted, filter.host, filter.workload,
                                precision, filter.size.has_value(), size.m, size.n, size.k, filter.deleted);

    std::istringstream text(folded(filter.text));
    const std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
    std::vector<RunSummary> runs;
    while ((!filter.limit || std::ssize(runs) < *filter.limit) && row.executeStep()) {
        auto run = summary_from(connection, row);
        if ((!filter.status || run.status == *filter.status) && (words.empty() || has_words(run, words))) {
            runs.push_back(std::move(run));
        }
    }
    return runs;
}

} // namespace splitpoint::db::rows
