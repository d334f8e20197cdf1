#include "engine/analysis/statistics.hpp"
#include "engine/formats/csv.hpp"
#include "engine/import/readers.hpp"
#include "engine/import/refusal.hpp"
#include "engine/import/results.hpp"
#include "engine/import/text.hpp"
#include "engine/import/values.hpp"
#include "engine/plan/expand.hpp"
#include "engine/plan/format.hpp"
#include "engine/plan/limits.hpp"
#include "engine/plan/names.hpp"
#include "engine/plan/workloads/kind.hpp"
#include "engine/protocol/checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace splitpoint::importing {
namespace {

using ColumnIndex = std::map<std::string, std::size_t, std::less<>>;

/// One row, by column name. A column that is missing reads as empty. Bad cells throw InputError.
class Record {
public:
    Record(const Table& table, const ColumnIndex& columns, std::size_t row, DecimalMark mark)
        : table_(table), columns_(columns), row_(row), mark_(mark) {}

    [[nodiscard]] std::string_view cell(std::string_view name) const {
        const auto column = columns_.find(name);
        return column == columns_.end() ? "" : table_.cell(row_, column->second);
    }

    [[nodiscard]] std::string text(std::string_view name) const {
        return std::string(formats::without_formula_guard(cell(name)));
    }

    [[nodiscard]] std::optional<double> number(std::string_view name) const {
        if (is_gap(cell(name))) {
            return std::nullopt;
        }
        return checked(number_in(cell(name), mark_), name);
    }

    [[nodiscard]] std::int64_t count(std::string_view name) const {
        return is_gap(cell(name)) ? 0 : checked(count_in(cell(name), mark_), name);
    }

    [[nodiscard]] int small_count(std::string_view name) const {
        const std::int64_t value = count(name);
        return checked(
            value <= std::numeric_limits<int>::max() / 2 ? std::optional<int>(value) : std::nullopt, name);
    }

    [[nodiscard]] bool flag(std::string_view name) const {
        return is_one_of(lowered(cell(name)), {"true", "1", "yes"});
    }

    template <class Enum>
    [[nodiscard]] Enum choice(std::string_view name, Enum otherwise) const {
        return cell(name).empty() ? otherwise : parse_name<Enum>(cell(name));
    }

    [[nodiscard]] std::vector<std::string_view> list(std::string_view name,
                                                     std::string_view separator = " ") const {
        return cell(name).empty() ? std::vector<std::string_view>()
                                  : parts_of(cell(name), separator, limits::devices);
    }

    /// A spreadsheet takes such a list for text, and may or may not change its decimal mark.
    [[nodiscard]] std::vector<double> numbers(std::string_view name) const {
        std::vector<double> values;
        for (const std::string_view item : list(name)) {
            const bool comma = item.find(',') != std::string_view::npos;
            values.push_back(checked(number_in(item, comma ? DecimalMark::comma : DecimalMark::point), name));
        }
        return values;
    }

private:
    template <class T>
    [[nodiscard]] T checked(const std::optional<T>& value, std::string_view name) const {
        if (!value) {
            throw InputError(
                fmt::format("{} is not a number that column {} can hold", in_quotes(cell(name)), name));
        }
        return *value;
    }

    const Table& table_;
    const ColumnIndex& columns_;
    std::size_t row_;
    DecimalMark mark_;
};

Run run_of_record(const Record& record) {
    Run run{.uid = lowered(record.cell("run_uid")),
            .started = record.text("started"),
            .status = record.choice("run_status", RunStatus::done),
            .annotation = {.name = record.text("name")}};
    if (!record.cell("untrusted").empty()) {
        run.annotation.untrusted = record.text("untrusted");
    }
    Plan& plan = run.plan;
    plan.workload = record.cell("workload").empty() ? plan.workload : lowered(record.cell("workload"));
    plan.precision = record.choice("precision", plan.precision);
    const std::string devices = record.text("devices");
    for (const std::string_view device : parts_of(devices, ",", limits::devices)) {
        if (!device.empty()) {
            plan.devices.push_back(record.cell("status") == "imported" ? std::string(device)
                                                                       : lowered(device));
        }
    }
    plan.memory = record.choice("memory", plan.memory);
    plan.threads = record.small_count("threads");
    plan.transpose_a = record.flag("transpose_a");
    plan.transpose_b = record.flag("transpose_b");
    plan.alpha = record.number("alpha").value_or(plan.alpha);
    plan.beta = record.number("beta").value_or(plan.beta);
    for (const auto& [name, member] : {std::pair{"batch", &Plan::batch},
                                       {"vectors", &Plan::vectors},
                                       {"chain_steps", &Plan::chain_steps}}) {
        plan.*member = record.count(name) > 0 ? record.count(name) : plan.*member;
    }
    plan.expression = record.cell("expression").empty() ? plan.expression : record.text("expression");
    plan.extents = record.text("extents");
    return run;
}

Setting setting_of_record(const Record& record, const Plan& plan) {
    Setting setting{.shape = {record.count("m"), record.count("n"), record.count("k")},
                    .strategy = record.choice("strategy", Strategy::static_split),
                    .shares = record.numbers("shares"),
                    .chunks = record.small_count("chunks"),
                    .order = record.choice("launch_order", LaunchOrder::listed),
                    .series = record.text("series"),
                    .method = lowered(record.text("method")),
                    .block = record.small_count("block")};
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

std::vector<DeviceWork> work_of_record(const Record& record, const Plan& plan, const Setting& setting) {
    std::vector<double> shares = record.numbers("ended_shares");
    if (const auto share = record.number("share");
        share && shares.empty() && setting.strategy == Strategy::dynamic) {
        shares = {1 - *share, *share};
    }
    const auto precisions = record.list("computes_in");
    const auto transfers = record.list("transfer");
    std::vector<DeviceWork> work;
    for (const double share : shares) {
        const std::size_t device = work.size();
        const std::string transfer = device < transfers.size() ? lowered(transfers[device]) : "";
        work.push_back({.share = share,
                        .computes_in = device < precisions.size() ? parse_name<Precision>(precisions[device])
                                                                  : plan.precision,
                        .transfer = transfer == "none" ? "" : transfer});
    }
    // The other columns are totals, which can be handed back only where one accelerator made them.
    const auto transfers_data = [](const DeviceWork& device) { return !device.transfer.empty(); };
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
            if (const std::string fault = fault_of(point, run.plan.devices.size()); !fault.empty()) {
                throw Refusal(line, "the point is damaged: " + fault);
            }
            run.points.push_back(std::move(point));
        }
        plan_from_points(run);
        run.uid = run.uid.empty() ? content_uid(run) : run.uid;
        protocol::check_values(run);
        return std::move(run);
    }
};

} // namespace

std::vector<Run> read_own_csv(const Sheet& sheet, const Mapping& mapping) {
    ColumnIndex columns;
    std::vector<std::size_t> with_decimals;
    for (std::size_t column = 0; column < sheet.columns(); ++column) {
        const std::string name = lowered(sheet.heading(column));
        columns.try_emplace(name, column);
        if (is_one_of(name, {"median_s", "seconds", "share", "gflops"})) {
            with_decimals.push_back(column);
        }
    }
    const Body body = body_of(sheet);
    const DecimalMark mark = decimal_mark_of(sheet, body, with_decimals, mapping);

    std::map<std::string, Rebuilt> rebuilt;
    for (const std::size_t row : body.rows) {
        const Record record(sheet.table, columns, row, mark);
        try {
            const std::string_view key = record.cell(record.cell("run_uid").empty() ? "run" : "run_uid");
            const auto [entry, is_new] = rebuilt.try_emplace(lowered(key));
            if (is_new) {
                entry->second.run = run_of_record(record);
            }
            entry->second.add(record, !columns.contains("median_s"), sheet.table.line(row));
        } catch (const InputError& error) {
            throw Refusal(sheet.table.line(row), error.what());
        }
    }
    std::vector<Run> runs;
    runs.reserve(rebuilt.size());
    for (auto& entry : rebuilt) {
        runs.push_back(entry.second.finish());
    }
    return runs;
}

} // namespace splitpoint::importing
