#include "engine/results/formats/columns.hpp"

#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/emulated.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace splitpoint::formats {
namespace {

using R = const Run&;
using P = const Point&;
using Role = WorkloadOption::Role;

template <class T>
Cell cell(const T& value) {
    if constexpr (std::is_enum_v<T>) {
        return std::string(name_of(value));
    } else if constexpr (std::is_same_v<T, int>) {
        return std::int64_t{value};
    } else if constexpr (std::is_same_v<T, Scalar>) {
        return value.imaginary == 0 ? Cell(value.real) : spell_scalar(value);
    } else {
        return value;
    }
}

template <class T>
Cell cell(const std::optional<T>& value) {
    return value ? cell(*value) : Cell{};
}

Cell unless_zero(int value) {
    return value != 0 ? cell(value) : Cell{};
}

Cell timed(P point, double Timing::*figure) {
    return point.timing ? cell((*point.timing).*figure) : Cell{};
}

Cell bound(P point, double Interval::*end) {
    return point.timing && point.timing->interval_s ? cell((*point.timing->interval_s).*end) : Cell{};
}

/// Someone else's table did not state what its plan holds by default.
Cell stated(P point, bool is_default, const Cell& value) {
    return point.status == PointStatus::imported && is_default ? Cell{} : value;
}

Cell option_cell(const WorkloadOption& option, R run, P point) {
    const OptionValue& value = option.value_in(run.plan);
    const Cell shown = std::visit([](const auto& typed) { return cell(typed); }, value);
    if (&option == &kinds::accuracy && value == option.usual) {
        return {}; // A 0 would read as no error at all.
    }
    if (option.role != Role::size) {
        return stated(point, value == option.usual, shown);
    }
    const WorkloadKind* kind = find_kind(run.plan.workload);
    return kind != nullptr && takes_option(*kind, option.key) ? shown : Cell{};
}

/// cuBLASXt moves and allocates for itself, out of our sight. And a CSV's totals cannot be handed back to
/// several accelerators.
bool counts_bytes(P point) {
    const auto uncounted = [](const DeviceWork& work) {
        return work.transfer != Route::none && work.uploaded_bytes == 0 && work.memory_bytes == 0;
    };
    return !point.work.empty() && point.setting.strategy != Strategy::cublasxt &&
           std::ranges::none_of(point.work, uncounted);
}

Cell total_bytes(P point, std::int64_t DeviceWork::*bytes) {
    std::int64_t total = 0;
    for (const auto& work : point.work) {
        total += work.*bytes;
    }
    return counts_bytes(point) ? cell(total) : Cell{};
}

/// Over the devices that report it.
Cell total_reading(P point, std::optional<double> DeviceWork::*reading) {
    std::optional<double> total;
    for (const auto& work : point.work) {
        if (const auto& value = work.*reading) {
            total = total.value_or(0) + *value;
        }
    }
    return cell(total);
}

Cell lowest_clock(P point) {
    std::optional<double> lowest;
    for (const auto& work : point.work) {
        if (work.clock_mhz && (!lowest || *work.clock_mhz < *lowest)) {
            lowest = work.clock_mhz;
        }
    }
    return cell(lowest);
}

Cell most_memory(P point) {
    return counts_bytes(point)
               ? cell(std::ranges::max(point.work, {}, &DeviceWork::memory_bytes).memory_bytes)
               : Cell{};
}

Cell out_of_core(P point) {
    return counts_bytes(point) ? cell(std::ranges::any_of(point.work, &DeviceWork::out_of_core)) : Cell{};
}

Cell ended_shares(P point) {
    std::vector<double> shares(point.work.size());
    std::ranges::transform(point.work, shares.begin(), &DeviceWork::share);
    return shares;
}

/// A word for each device, in the plan's order.
template <class Word>
Cell per_device(P point, Word word) {
    std::vector<std::string> words(point.work.size());
    std::ranges::transform(point.work, words.begin(), word);
    return fmt::format("{}", fmt::join(words, " "));
}

std::string_view precision_word(const DeviceWork& work) {
    return name_of(work.computes_in);
}

std::string_view transfer_word(const DeviceWork& work) {
    return work.transfer == Route::none ? "none" : name_of(work.transfer);
}

template <class Figure>
Cell emulated_cell(P point, Figure Emulated::*figure) {
    const std::optional<Emulated> whole = emulated_in(point);
    return whole ? cell((*whole).*figure) : Cell{};
}

/// For each device `none`, or its emulated fraction, declined fraction and moduli: `0.75:0:15`.
Cell emulation_by_device(P point) {
    const auto word = [](const DeviceWork& work) {
        const std::optional<Emulated>& own = work.emulated;
        return own ? fmt::format("{}:{}:{}", own->fraction, own->declined, own->moduli) : "none";
    };
    return emulated_in(point) ? per_device(point, word) : Cell{};
}

const Column emulation_columns[] = {
    {"asked_method", [](R, P point) { return cell(point.setting.method); }},
    {"emulated", [](R, P point) { return emulated_cell(point, &Emulated::fraction); }},
    {"declined", [](R, P point) { return emulated_cell(point, &Emulated::declined); }},
    {"moduli", [](R, P point) { return emulated_cell(point, &Emulated::moduli); }},
    {"emulation_by_device", [](R, P point) { return emulation_by_device(point); }},
};

const Column fixed_columns[] = {
    {"run", [](R run, P) { return cell(run.id); }},
    {"workload", [](R run, P) { return cell(run.plan.workload); }},
    {"precision", [](R run, P) { return cell(run.plan.precision); }},
    {"m", [](R, P point) { return cell(point.setting.shape.m); }},
    {"n", [](R, P point) { return cell(point.setting.shape.n); }},
    {"k", [](R, P point) { return cell(point.setting.shape.k); }},
    {"devices", [](R run, P) { return cell(fmt::format("{}", fmt::join(run.plan.devices, ","))); }},
    {"strategy", [](R, P point) { return cell(point.setting.strategy); }},
    {"share", [](R, P point) { return cell(share_of(point)); }},
    {"median_s", [](R, P point) { return timed(point, &Timing::median_s); }},
    {"ci_low_s", [](R, P point) { return bound(point, &Interval::low); }},
    {"ci_high_s", [](R, P point) { return bound(point, &Interval::high); }},
    {"samples", [](R, P point) { return cell(point.timing ? point.timing->samples : 0); }},
    {"gflops", [](R, P point) { return timed(point, &Timing::gflops); }},
    {"error", [](R, P point) { return cell(point.error); }},
    {"status", [](R, P point) { return cell(point.status); }},
    {"name", [](R run, P) { return cell(run.annotation.name); }},
    {"point", [](R, P point) { return cell(point.id); }},
    {"shares", [](R, P point) { return cell(point.setting.shares); }},
    {"chunks", [](R, P point) { return unless_zero(point.setting.chunks); }},
    {"launch_order", [](R, P point) { return cell(point.setting.order); }},
    {"series", [](R, P point) { return cell(point.setting.series); }},
    {"memory",
     [](R run, P point) { return stated(point, run.plan.memory == Plan{}.memory, cell(run.plan.memory)); }},
    {"threads", [](R run, P) { return unless_zero(run.plan.threads); }},
    {"cold_s", [](R, P point) { return cell(point.cold_s); }},
    {"tile", [](R, P point) { return unless_zero(point.tile); }},
    {"computes_in", [](R, P point) { return per_device(point, precision_word); }},
    {"ended_shares", [](R, P point) { return ended_shares(point); }},
    {"transfer", [](R, P point) { return per_device(point, transfer_word); }},
    {"uploaded_bytes", [](R, P point) { return total_bytes(point, &DeviceWork::uploaded_bytes); }},
    {"downloaded_bytes", [](R, P point) { return total_bytes(point, &DeviceWork::downloaded_bytes); }},
    {"minimum_bytes", [](R, P point) { return total_bytes(point, &DeviceWork::minimum_bytes); }},
    {"device_memory_bytes", [](R, P point) { return most_memory(point); }},
    {"out_of_core", [](R, P point) { return out_of_core(point); }},
    {"clock_mhz", [](R, P point) { return lowest_clock(point); }},
    {"power_w", [](R, P point) { return total_reading(point, &DeviceWork::power_w); }},
    {"energy_j", [](R, P point) { return total_reading(point, &DeviceWork::energy_j); }},
    {"labels", [](R, P point) { return cell(point.labels); }},
    {"message", [](R, P point) { return cell(point.message); }},
    {"untrusted", [](R run, P) { return cell(untrusted_reason(run)); }},
    {"started", [](R run, P) { return cell(run.started); }},
    {"run_status", [](R run, P) { return cell(run.status); }},
    {"run_uid", [](R run, P) { return cell(run.uid); }},
    {"method", [](R, P point) { return cell(method_that_ran(point)); }},
    {"block", [](R, P point) { return unless_zero(point.setting.block); }},
};

/// With the workloads' options where the release had them: those of an operation before `untrusted`, and
/// those of a size before the column `after_sizes`, or last if there is none.
std::vector<Column> with_options(std::vector<Column> columns, std::string_view after_sizes = {}) {
    std::vector<Column> late;
    for (const WorkloadOption* option : workload_options()) {
        const Column column{option->key,
                            [option](R run, P point) { return option_cell(*option, run, point); }};
        if (option->is_late) {
            late.push_back(column);
        } else if (option->role != Role::stride) {
            const std::string_view next = option->role == Role::size ? after_sizes : "untrusted";
            columns.insert(std::ranges::find(columns, next, &Column::name), column);
        }
    }
    columns.insert(columns.end(), late.begin(), late.end());
    return columns;
}

/// What else tells the runs of one table apart, and what became of emulation.
std::vector<Column> with_late_columns(std::vector<Column> columns) {
    columns.push_back({"device_memory_cap_bytes", [](R run, P) {
                           return run.plan.device_memory_bytes > 0 ? cell(run.plan.device_memory_bytes)
                                                                   : Cell{};
                       }});
    columns.push_back({"host", [](R run, P) { return run.hardware ? cell(run.hardware->host) : Cell{}; }});
    columns.insert(columns.end(), std::begin(emulation_columns), std::end(emulation_columns));
    return columns;
}

std::vector<Column> columns_named(std::initializer_list<std::string_view> names) {
    std::vector<Column> columns;
    for (const auto name : names) {
        columns.push_back(*std::ranges::find(fixed_columns, name, &Column::name));
    }
    return columns;
}

} // namespace

std::span<const Column> point_columns() {
    static const std::vector<Column> columns =
        with_late_columns(with_options({std::begin(fixed_columns), std::end(fixed_columns)}));
    return columns;
}

std::vector<Column> columns_before_sample() {
    return columns_named({"run", "workload", "precision", "m", "n", "k", "devices", "strategy", "share",
                          "point", "chunks", "launch_order"});
}

std::vector<Column> columns_after_sample() {
    const auto columns = columns_named({"status", "name", "run_uid", "method", "block", "memory", "threads",
                                        "labels", "untrusted", "started", "run_status"});
    return with_late_columns(with_options(columns, "memory"));
}

std::optional<std::string> untrusted_reason(const Run& run) {
    return run.annotation.untrusted == "" ? "no reason given" : run.annotation.untrusted;
}

} // namespace splitpoint::formats
