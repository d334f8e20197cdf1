#include "app/cli/probe_report.hpp"
#include "app/cli/program_commands.hpp"
#include "app/cli/reports.hpp"
#include "app/services/session/remote.hpp"
#include "app/services/session/session.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/results/analysis/bottleneck.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/differences.hpp"
#include "engine/results/analysis/emulation_gain.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "engine/results/analysis/reuse.hpp"
#include "engine/results/analysis/tradeoff.hpp"
#include "engine/results/analysis/trends.hpp"
#include "engine/results/metrics/comparison.hpp"
#include "engine/results/profile/words.hpp"
#include "engine/results/tables/facts.hpp"
#include "engine/results/tables/points.hpp"
#include "engine/results/tables/print.hpp"
#include "engine/results/tables/tradeoff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace splitpoint::cli {
namespace {

using tables::numbers;
using tables::Table;

std::string bottleneck_text(const Run& run, const Point* point) {
    const auto bottleneck = point != nullptr ? analysis::bottleneck_of(*point, run) : std::nullopt;
    return bottleneck ? bottleneck->sentence : "";
}

std::string model_text(const Run& run, const Shape& shape) {
    const auto error = analysis::model_error(run, shape);
    return error
               ? fmt::format("The model's median error against the measured points is {:.1f}%.", *error * 100)
               : "";
}

std::string reuse_text(const Run& run, const Shape& shape) {
    const Study* study = analysis::study_of(run, shape);
    const auto break_even =
        study != nullptr && study->reuse ? analysis::break_even_of(*study->reuse, run) : std::nullopt;
    return break_even ? break_even->sentence : "";
}

std::string with_full_stop(const std::string& sentence) {
    return printable(sentence) + (sentence.ends_with('.') ? "" : ".");
}

/// A table may have hundreds of sizes, with nothing to choose at each and the same doubt about all.
std::string table_findings(const Run& run, const std::vector<analysis::Verdict>& verdicts) {
    std::map<Shape, int> counts;
    for (const Point& point : run.points) {
        ++counts[point.setting.shape];
    }
    Table table;
    const analysis::Best* top = nullptr;
    for (const analysis::Verdict& verdict : verdicts) {
        if (counts.at(verdict.shape) > 1) {
            table.add({format_shape(verdict.shape), std::string(name_of(verdict.kind)),
                       with_full_stop(verdict.sentence)});
        }
        if (verdict.best && (top == nullptr || verdict.best->timing.gflops > top->timing.gflops)) {
            top = &*verdict.best;
        }
    }
    if (top == nullptr) {
        return terminal_text(table);
    }
    return terminal_text(table) +
           fmt::format("The top rate is {}, at size {}.{}\n",
                       format_rate(run.plan, top->setting.method, top->timing.gflops),
                       format_shape(top->setting.shape),
                       top->timing.samples > 0
                           ? ""
                           : " The table holds no samples, so how sure its figures are cannot be said.");
}

std::string measured_findings(const Run& run, const std::vector<analysis::Verdict>& verdicts) {
    Table table;
    for (const analysis::Verdict& verdict : verdicts) {
        table.add({format_shape(verdict.shape), std::string(name_of(verdict.kind)),
                   with_full_stop(verdict.sentence)});
        const Point* best =
            verdict.best ? analysis::point_with_id(run.points, verdict.best->point_id) : nullptr;
        for (const std::string& line :
             {verdict.detail, bottleneck_text(run, best), model_text(run, verdict.shape),
              reuse_text(run, verdict.shape), analysis::tradeoff_text(run, verdict.shape)}) {
            if (!line.empty()) {
                table.add({"", "", with_full_stop(line)});
            }
        }
    }
    return terminal_text(table);
}

std::string verdicts_text(const Run& run, const std::vector<analysis::Verdict>& verdicts) {
    std::string across;
    for (const auto& crossover : {analysis::crossover_of(run), analysis::emulation_crossover(run)}) {
        across += crossover ? with_full_stop(crossover->sentence) + "\n" : "";
    }
    if (std::ranges::any_of(verdicts, &analysis::Verdict::needs_samples) && !why_not_extendable(run)) {
        across += fmt::format("To take more samples: splitpoint-cli refine {} --settle\n", run.id);
    }
    for (const analysis::Cliff& cliff : analysis::cliffs_of(run)) {
        across += with_full_stop(cliff.sentence) + "\n";
    }
    return joined(
        {analysis::is_table(run) ? table_findings(run, verdicts) : measured_findings(run, verdicts), across},
        "\n");
}

std::string problem_line(const Run& run) {
    const Plan& plan = run.plan;
    const bool knows_memory = run.hardware || plan.memory != Plan{}.memory;
    const bool unstated =
        std::ranges::count(run.warnings, analysis::unknown_precision_code, &Warning::code) > 0;
    return joined(
        {format_workload(plan), unstated ? "" : std::string(name_of(plan.precision)),
         knows_memory ? fmt::format("{} memory", name_of(plan.memory)) : "",
         plan.device_memory_bytes > 0 ? "devices capped at " + format_bytes(plan.device_memory_bytes) : "",
         plan.threads > 0 ? counted(plan.threads, "CPU thread") : ""});
}

/// Each with the precision that it computed in, where that is not the run's.
std::string devices_line(const Run& run) {
    std::vector<std::string> devices = run.plan.devices;
    for (const Point& point : run.points) {
        for (std::size_t device = 0; device < std::min(devices.size(), point.work.size()); ++device) {
            const DeviceWork& work = point.work[device];
            if (work.share > 0 && work.computes_in != run.plan.precision) {
                devices[device] =
                    fmt::format("{} (computes in {})", run.plan.devices[device], name_of(work.computes_in));
            }
        }
    }
    return joined(devices);
}

std::string setup_text(const Run& run, Detail detail) {
    const Plan& plan = run.plan;
    Table table;
    table.add_field("Status", joined({std::string(name_of(run.status)), run.message}, ": "));
    table.add_field("Untrusted", run.annotation.untrusted.value_or(""));
    table.add_field("Imported from", run.source);
    if (run.profile) {
        table.add_field("Program", profiles::command_text(*run.profile));
        table.add_field("Folder", run.profile->folder);
    } else {
        table.add_field("Problem", plan.goal == Goal::probe ? "" : problem_line(run));
        table.add_field("Devices", devices_line(run));
    }
    if (detail >= Detail::setup) {
        table.add_field(
            "Started",
            joined({run.started, run.duration_s > 0 ? "took " + format_duration(run.duration_s) : "",
                    run.version.empty() ? "" : "Splitpoint " + run.version}));
        table.add_field("Tags", joined(run.annotation.tags));
        std::string label = "Notes";
        for (const std::string_view line : split_at(run.annotation.notes, "\n")) {
            table.add_field(line.empty() ? "" : std::exchange(label, ""), std::string(line));
        }
        table.add_field("Command", run.hardware && !run.profile
                                       ? command_line(plan) + remote_flags(run.remote.value_or(Remote{}))
                                       : "");
    }
    return run_title(run.id, run.annotation.name) + "\n" + terminal_text(table, "  ");
}

std::string work_table(const Plan& plan, const Point& point) {
    const auto figure = [](const std::optional<double>& value, const char* unit) {
        return value ? fmt::format("{:.4g} {}", *value, unit) : "";
    };
    const auto bytes = [](std::int64_t count) { return count > 0 ? format_bytes(count) : ""; };
    Table table{.columns = {{"device"},
                            numbers("share"),
                            numbers("finished"),
                            {"computes in"},
                            numbers("threads"),
                            {"transfer"},
                            numbers("up"),
                            numbers("down"),
                            numbers("of minimum"),
                            numbers("memory"),
                            numbers("clock"),
                            numbers("power"),
                            numbers("energy")}};
    for (std::size_t device = 0; device < point.work.size(); ++device) {
        const DeviceWork& work = point.work[device];
        const std::string id = device_label(plan, static_cast<int>(device));
        if (work.share <= 0 && work.finish_s <= 0) {
            table.add({id, format_share(0)});
            continue;
        }
        const double emulated = work.emulated.value_or(Emulated{}).fraction;
        const double moved =
            static_cast<double>(work.uploaded_bytes) + static_cast<double>(work.downloaded_bytes);
        table.add({id, format_share(work.share), format_seconds(work.finish_s),
                   joined({std::string(name_of(work.computes_in)),
                           emulated > 0 ? format_share(emulated) + " emulated" : ""}),
                   work.threads > 0 ? std::to_string(work.threads) : "",
                   joined({std::string(name_of(work.transfer)), work.out_of_core ? "out of core" : ""}),
                   bytes(work.uploaded_bytes), bytes(work.downloaded_bytes),
                   work.minimum_bytes > 0
                       ? fmt::format("{:.2f}x", moved / static_cast<double>(work.minimum_bytes))
                       : "",
                   bytes(work.memory_bytes), figure(work.clock_mhz, "MHz"), figure(work.power_w, "W"),
                   figure(work.energy_j, "J")});
    }
    return terminal_text(table, "  ");
}

} // namespace

std::string run_report(const Run& run, Detail detail) {
    const auto verdicts = analysis::verdicts_of(run);
    std::vector<std::string> parts{setup_text(run, detail)};
    if (detail >= Detail::setup && run.hardware && !metrics::knows_only_names(run)) {
        Hardware hardware = *run.hardware;
        hardware.warnings.clear(); // Those that concern this run are among its own.
        parts.push_back(hardware_report(hardware));
    }
    if (run.profile) {
        parts.push_back(profile_report(run, detail == Detail::points));
        return joined(parts, "\n");
    }
    if (run.plan.goal == Goal::probe) {
        parts.push_back(detail >= Detail::results ? probe_report(run, detail == Detail::points)
                                                  : warnings_text(run.warnings));
        return joined(parts, "\n");
    }
    if (detail >= Detail::results) {
        using enum tables::PointColumn;
        parts.push_back(terminal_text(tables::points_table(
            run, verdicts, {id, size, outcome, median, interval, samples, rate, error, remarks})));
        if (const Table table = tables::tradeoff_table(run); !table.rows.empty()) {
            parts.push_back(
                fmt::format("Time against error. {}\n{}", tables::tradeoff_caption, terminal_text(table)));
        }
    }
    for (std::size_t index = 0; detail == Detail::points && index < run.points.size(); ++index) {
        parts.push_back(point_report(run, run.points[index]));
    }
    parts.push_back(verdicts_text(run, verdicts));
    parts.push_back(warnings_text(run.warnings));
    return joined(parts, "\n");
}

std::string point_report(const Run& run, const Point& point) {
    const std::string title =
        joined({fmt::format("Point {}: size {}", point.id, format_shape(point.setting.shape)),
                tables::outcome_text(point)});
    return printable(title) + "\n" + terminal_text(tables::point_facts(run, point).front(), "  ") +
           work_table(run.plan, point);
}

std::string product_report(const MultiplyOutcome& product) {
    if (product.status != RunStatus::done || !product.point) {
        return "";
    }
    const Point& point = *product.point;
    const std::string facts =
        joined({point.timing ? "computed in " + format_seconds(point.timing->median_s) : "",
                point.error ? "relative error " + format_error(*point.error) : ""});
    const std::string written =
        fmt::format("Wrote the {} x {} product to {} ({}).", point.setting.shape.m, point.setting.shape.n,
                    product.plan.output_file, joined({std::string(name_of(product.plan.precision)), facts}));
    return joined(
        {joined({printable(written), printable(product.split_reason), method_sentence(product)}, "\n") + "\n",
         warnings_text(product.warnings)},
        "\n");
}

} // namespace splitpoint::cli
