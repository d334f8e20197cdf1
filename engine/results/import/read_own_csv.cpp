#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/protocol/checks.hpp"
#include "engine/core/statistics/statistics.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/limits.hpp"
#include "engine/results/formats/export.hpp"
#include "engine/results/formats/probe_tables.hpp"
#include "engine/results/import/readers.hpp"
#include "engine/results/import/record.hpp"
#include "engine/results/import/refusal.hpp"
#include "engine/results/import/results.hpp"
#include "engine/results/import/text.hpp"
#include "engine/results/import/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace splitpoint::importing {
namespace {

Setting setting_of_record(const Record& record, const Plan& plan) {
    Setting setting{.shape = {record.count("m"), record.count("n"), record.count("k")},
                    .strategy = record.choice("strategy", Strategy::static_split),
                    .shares = record.numbers("shares"),
                    .chunks = record.small_count("chunks"),
                    .order = record.choice("launch_order", LaunchOrder::listed),
                    .series = record.text("series"),
                    .block = record.small_count("block")};
    protocol::set_method(setting,
                         record.text(record.cell("asked_method").empty() ? "method" : "asked_method"));
    const std::optional<double> share = record.number("share");
    if (share && setting.shares.empty() && setting.strategy != Strategy::dynamic) {
        if (plan.devices.size() > 2) {
            throw InputError(
                "one share does not say how three devices divided the work; export the points instead");
        }
        setting.shares = shares_per_device({*share}, plan.devices.empty() ? 2 : plan.devices.size());
    }
    return setting;
}

std::optional<Emulated> emulation_of_word(std::string_view word) {
    if (lowered(word) == "none") {
        return std::nullopt;
    }
    const std::vector<std::string_view> parts = split_at(word, ":");
    if (parts.size() != 3) {
        throw InputError(fmt::format("{} is neither none nor emulated:declined:moduli", in_quotes(word)));
    }
    return Emulated{parse_number(parts[0], "the emulated fraction"),
                    parse_number(parts[1], "the declined fraction"),
                    static_cast<int>(parse_integer(parts[2], "the number of moduli", 0, limits::dimension))};
}

std::vector<DeviceWork> work_of_record(const Record& record, const Plan& plan, const Setting& setting) {
    std::vector<double> shares = record.numbers("ended_shares");
    if (const auto share = record.number("share");
        share && shares.empty() && setting.strategy == Strategy::dynamic) {
        shares = {1 - *share, *share};
    }
    const auto emulations = record.list("emulation_by_device");
    // A table of samples has no ended shares, but must still say what ran.
    if (shares.empty() && setting.method == Method::emulated &&
        (!emulations.empty() || lowered(record.cell("method")) == "native")) {
        shares = setting.shares;
    }
    const auto precisions = record.list("computes_in");
    const auto transfers = record.list("transfer");
    std::vector<DeviceWork> work;
    for (const double share : shares) {
        const std::size_t device = work.size();
        const std::string transfer = device < transfers.size() ? lowered(transfers[device]) : "";
        work.push_back(
            {.share = share,
             .computes_in =
                 device < precisions.size() ? parse_name<Precision>(precisions[device]) : plan.precision,
             .transfer = from_name<Route>(transfer).value_or(Route::none),
             .emulated = device < emulations.size() ? emulation_of_word(emulations[device]) : std::nullopt});
    }
    // The other columns are totals, which can be handed back only where one accelerator made them.
    const auto transfers_data = [](const DeviceWork& device) { return device.transfer != Route::none; };
    if (std::ranges::count_if(work, transfers_data) == 1) {
        DeviceWork& accelerator = *std::ranges::find_if(work, transfers_data);
        accelerator.uploaded_bytes = record.count("uploaded_bytes");
        accelerator.downloaded_bytes = record.count("downloaded_bytes");
        accelerator.minimum_bytes = record.count("minimum_bytes");
        accelerator.memory_bytes = record.count("device_memory_bytes");
        accelerator.out_of_core = record.flag("out_of_core");
        accelerator.clock_mhz = record.number("clock_mhz");
        accelerator.power_w = record.number("power_w");
        accelerator.energy_j = record.number("energy_j");
    }
    return work;
}

Point point_of_record(const Record& record, const Plan& plan, int id) {
    Point point{.id = id,
                .setting = setting_of_record(record, plan),
                .status = record.choice("status", PointStatus::ok),
                .message = record.text("message"),
                .cold_s = record.number("cold_s"),
                .error = record.number("error"),
                .tile = record.small_count("tile")};
    point.work = work_of_record(record, plan, point.setting);
    for (const std::string_view code : record.list("labels")) {
        point.labels.push_back(
            {std::string(code), fmt::format("Labelled {} when it was measured.", printable(code))});
    }
    const std::optional<double> median_s = record.number("median_s");
    if (median_s && (point.status == PointStatus::ok || point.status == PointStatus::imported)) {
        Timing timing{.median_s = *median_s,
                      .samples = record.small_count("samples"),
                      .gflops = record.number("gflops").value_or(flops_of(plan, point.setting.shape) /
                                                                 *median_s / 1e9)};
        const std::optional<double> low = record.number("ci_low_s");
        const std::optional<double> high = record.number("ci_high_s");
        timing.interval_s = low && high ? std::optional(Interval{*low, *high}) : std::nullopt;
        point.timing = timing;
    }
    return point;
}

/// A run as it is rebuilt, row by row.
struct Rebuilt {
    Run run;
    std::map<int, std::pair<Point, int>> points; ///< By id, each with its line.

    void add(const Record& record, bool of_samples, int line) {
        const int id =
            record.cell("point").empty() ? static_cast<int>(points.size()) : record.small_count("point");
        if (!points.contains(id)) {
            points[id] = {point_of_record(record, run.plan, id), line};
        } else if (!of_samples && points[id].first != point_of_record(record, run.plan, id)) {
            throw InputError(
                fmt::format("point {} is also on line {}, with other values", id, points[id].second));
        }
        if (of_samples) {
            Point& point = points[id].first;
            (lowered(record.cell("kind")) == "fresh" ? point.fresh_samples_s : point.samples_s)
                .push_back(record.number("seconds").value_or(0));
        }
    }

    Run finish() {
        for (auto& entry : points) {
            auto& [point, line] = entry.second;
            if (!point.samples_s.empty()) {
                point.timing = analysis::summarise(point.samples_s, flops_of(run.plan, point.setting.shape));
            }
            if (const std::string fault = fault_of(point, run.plan); !fault.empty()) {
                throw Refusal(line, "the point is damaged: " + fault);
            }
            protocol::check_values(point);
            run.points.push_back(std::move(point));
        }
        plan_from_points(run);
        run.uid = run.uid.empty() ? content_uid(run) : run.uid;
        protocol::check_values(run);
        return std::move(run);
    }
};

} // namespace

Columns own_columns(const Sheet& sheet) {
    std::set<std::string> known;
    for (const auto write :
         {formats::points_csv, formats::samples_csv, formats::probes_csv, formats::probe_samples_csv}) {
        const std::string headings = write(Run{});
        for (std::string& heading : split_line(stripped(headings), Separator::comma)) {
            known.insert(std::move(heading));
        }
    }
    Columns columns{
        std::vector<Column>(sheet.columns(), {.left_out = "Splitpoint's exports have no such column"})};
    for (const auto& [name, column] : index_columns(sheet.table, sheet.header)) {
        columns.all[column].role = known.contains(name) ? Role::setting : Role::ignore;
    }
    return columns;
}

std::vector<Run> read_own_csv(const Sheet& sheet, const Mapping& mapping) {
    const bool of_samples = !index_columns(sheet.table, sheet.header).contains("median_s");
    std::map<std::string, Rebuilt> rebuilt;
    for_each_record(sheet, mapping, {"median_s", "seconds", "share", "gflops"},
                    [&](const std::string& run, const Record& record, int line) {
                        const auto [entry, is_new] = rebuilt.try_emplace(run);
                        if (is_new) {
                            entry->second.run = run_of_record(record);
                        }
                        entry->second.add(record, of_samples, line);
                    });
    return finished_runs(rebuilt);
}

} // namespace splitpoint::importing
