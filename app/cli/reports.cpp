#include "app/cli/reports.hpp"

#include "app/services/session/remote.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/tables/print.hpp"
#include "kernels/api/slices.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace splitpoint::cli {
namespace {

using tables::numbers;
using tables::Table;

std::string cpu_text(const CpuInfo& cpu) {
    return joined(
        {cpu.model, fmt::format("{} of {} usable", cpu.usable_cores, counted(cpu.physical_cores, "core")),
         cpu.small_cores > 0
             ? fmt::format("{} fast and {} small", cpu.physical_cores - cpu.small_cores, cpu.small_cores)
             : "",
         counted(cpu.logical_cores, "hardware thread"), counted(cpu.numa_nodes, "NUMA node"),
         format_bytes(cpu.memory_bytes) + " RAM"});
}

/// `cores` is as in Cache.
std::string caches_text(const CpuInfo& cpu, std::string_view cores) {
    std::vector<std::string> caches;
    for (const Cache& cache : cpu.caches) {
        if (cache.cores == cores) {
            caches.push_back(fmt::format("{} {} x {}", cache.name, cache.count, format_bytes(cache.bytes)));
        }
    }
    return joined(caches);
}

void add_device(Table& table, const DeviceInfo& device) {
    table.add({device.id, joined({device.name, device.shares_cpu_cores     ? "shares the CPU's cores"
                                               : device.shares_host_memory ? "shares the host's memory"
                                                                           : ""})});
    table.add_field(
        "", joined({!is_cpu(device.id) && device.memory_bytes > 0 ? format_bytes(device.memory_bytes) : "",
                    device.link, device.driver.empty() ? "" : "driver " + device.driver, device.library,
                    device.kernel.empty() ? "" : "kernel " + device.kernel}));
    if (!device.slice_sizes.empty()) {
        table.add({"", fmt::format("slices, as {}/{}: {}", device.id, device.slice_sizes.front(),
                                   kernels::slice_sizes_text(device))});
    } else if (!device.no_slices.empty()) {
        table.add({"", "no slices: " + device.no_slices});
    }
    for (const auto& [precision, reason] : device.unsupported) {
        table.add({"", fmt::format("no {}: {}", name_of(precision), reason)});
    }
}

std::string brief_sizes(const std::vector<Shape>& sizes) {
    const std::string all = spell_sizes(sizes);
    return all.size() <= 24 ? all : counted(sizes.size(), "size");
}

std::string one_comparison(const Run& baseline, const ComparedRun& other) {
    const analysis::Comparison& comparison = other.comparison;
    const std::string before = fmt::format("run {}", baseline.id);
    const std::string after = fmt::format("run {}", other.id);
    Table points{.columns = {numbers("size"),
                             {"setting"},
                             numbers(before),
                             numbers(after),
                             {"time ratio (95% interval)"},
                             {"change"}}};
    for (const analysis::PointChange& point : comparison.points) {
        points.add({format_shape(point.setting.shape), format_setting(point.setting),
                    format_seconds(point.before.median_s), format_seconds(point.after.median_s),
                    analysis::ratio_text(point.ratio), std::string(name_of(point.change))});
    }
    Table optima{.columns = {numbers("size"), {"best point"}, {""}}};
    for (const analysis::OptimumChange& optimum : comparison.optima) {
        // Where a table has just one figure for a size, the row above has said it all.
        const Setting& setting = optimum.before.setting;
        const bool says_more = !format_setting(setting).empty() || setting != optimum.after.setting;
        if (says_more) {
            optima.add({format_shape(optimum.shape), std::string(name_of(optimum.change)), optimum.sentence});
        }
    }
    return joined({comparison_text(run_title(other.id, other.name), before, after, comparison.sentence,
                                   comparison.differences),
                   terminal_text(points), terminal_text(optima), warnings_text(comparison.warnings)},
                  "\n");
}

} // namespace

std::string run_title(RunId id, const std::string& name) {
    return name.empty() ? fmt::format("Run {}", id) : fmt::format("Run {} ({})", id, printable(name));
}

std::string contents_text(const Run& run) {
    if (run.profile) {
        return "a profile";
    }
    return run.plan.goal == Goal::probe ? counted(run.probes.size(), "probe")
                                        : counted(run.points.size(), "point");
}

std::string comparison_text(const std::string& title, const std::string& before, const std::string& after,
                            const std::string& sentence,
                            const std::vector<analysis::Difference>& differences) {
    Table table{.columns = {{"what differs"}, {before}, {after}}};
    for (const analysis::Difference& difference : differences) {
        table.add({difference.what, difference.before, difference.after});
    }
    return joined(
        {fmt::format("{} against {}: {}\n", title, before, printable(sentence)), terminal_text(table)}, "\n");
}

std::string warnings_text(const std::vector<Warning>& warnings) {
    std::string text;
    for (const Warning& warning : warnings) {
        text += printable(fmt::format("Warning ({}): {}", warning.code, warning.message)) + "\n";
    }
    return text;
}

std::string hardware_report(const Hardware& hardware) {
    Table machine;
    machine.add_field("Host", joined({hardware.host, hardware.system}));
    machine.add_field("CPU", cpu_text(hardware.cpu));
    machine.add_field("Fast cores", caches_text(hardware.cpu, "fast"));
    machine.add_field("Small cores", caches_text(hardware.cpu, "small"));
    machine.add_field(hardware.cpu.small_cores > 0 ? "Shared caches" : "Caches",
                      caches_text(hardware.cpu, ""));
    machine.add_field("Vectors", joined(hardware.cpu.instruction_sets, " "));
    machine.add_field("Default", joined(hardware.default_devices, ","));
    Table devices;
    for (const DeviceInfo& device : hardware.devices) {
        add_device(devices, device);
    }
    for (const UnavailableBackend& backend : hardware.unavailable) {
        devices.add({backend.name, "unavailable: " + backend.reason});
    }
    return joined({terminal_text(machine), terminal_text(devices), warnings_text(hardware.warnings)}, "\n");
}

std::int64_t most_host_bytes(const Plan& plan) {
    std::int64_t most = 0;
    for (const Shape& shape : plan.sizes) {
        most = std::max(most, host_bytes(plan, shape));
    }
    return most;
}

std::string plan_report(const Plan& plan, const Remote& remote) {
    Table table;
    table.add_field("Points",
                    fmt::format("{}{}", plan.goal == Goal::find ? "at most " : "", count_points(plan)));
    table.add_field("Host memory", plan.sizes.empty() ? ""
                                                      : format_bytes(most_host_bytes(plan)) +
                                                            " for the largest size's matrices");
    table.add_field("Command", command_line(plan) + remote_flags(remote));
    return terminal_text(table);
}

std::string list_report(const std::vector<db::RunSummary>& runs) {
    Table table{.columns = {numbers("id"),
                            {"started (UTC)"},
                            {"status"},
                            {"workload"},
                            {"precision"},
                            {"sizes"},
                            {"devices"},
                            numbers("points"),
                            numbers("top rate"),
                            {"name"},
                            {"tags"},
                            {""}}};
    for (const db::RunSummary& run : runs) {
        std::string started = run.started.substr(0, 16);
        std::ranges::replace(started, 'T', ' ');
        table.add({std::to_string(run.id), started, std::string(name_of(run.status)), run.workload,
                   run.workload == db::probe_workload || run.workload == profile_workload
                       ? ""
                       : std::string(name_of(run.precision)),
                   brief_sizes(run.sizes), joined(run.devices, ","), std::to_string(run.points),
                   run.top_gflops ? format_rate({.workload = run.workload, .precision = run.precision},
                                                run.top_method, *run.top_gflops)
                                  : "",
                   run.annotation.name, joined(run.annotation.tags, ","),
                   joined({run.baseline ? "baseline" : "", run.annotation.untrusted ? "untrusted" : "",
                           run.source.empty() ? "" : "imported",
                           run.memory == MemoryMode::pinned ? "" : std::string(name_of(run.memory)),
                           run.emulation ? "emulation" + accuracy_phrase(*run.emulation) : "",
                           run.bad_points > 0 ? fmt::format("{} wrong or failed", run.bad_points) : ""})});
    }
    return terminal_text(table);
}

std::string comparison_report(const Run& baseline, const std::vector<ComparedRun>& others) {
    std::vector<std::string> parts;
    parts.reserve(others.size());
    for (const ComparedRun& other : others) {
        parts.push_back(one_comparison(baseline, other));
    }
    return joined(parts, "\n");
}

} // namespace splitpoint::cli
