#include "engine/results/analysis/differences.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/grid_tag.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/results/analysis/device_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace splitpoint::analysis {
namespace {

class DifferenceList {
public:
    /// Empty text is unknown.
    void note(std::string what, std::string_view before, std::string_view after) {
        const auto shown = [](std::string_view text) { return text.empty() ? "unknown" : printable(text); };
        if (before != after) {
            found.push_back({std::move(what), shown(before), shown(after)});
        }
    }

    template <class Owner, class Describe>
    void note(std::string what, const Owner& before, const Owner& after, Describe describe) {
        note(std::move(what), std::invoke(describe, before), std::invoke(describe, after));
    }

    std::vector<Difference> found;
};

/// Rounded, since a kernel or driver update moves the usable amount a little.
std::string rough_memory(std::int64_t bytes) {
    constexpr std::int64_t gibibyte = std::int64_t{1} << 30;
    if (bytes == 0) {
        return "";
    }
    return format_bytes(bytes < gibibyte ? bytes : (bytes + gibibyte / 2) / gibibyte * gibibyte);
}

void note_cpu(DifferenceList& list, const CpuInfo& before, const CpuInfo& after) {
    list.note("CPU", before.model, after.model);
    list.note("usable cores", std::to_string(before.usable_cores), std::to_string(after.usable_cores));
    list.note("NUMA nodes", std::to_string(before.numa_nodes), std::to_string(after.numa_nodes));
    list.note("RAM", rough_memory(before.memory_bytes), rough_memory(after.memory_bytes));
}

/// The absence of int8 units is no change.
void note_cpu_kernels(DifferenceList& list, std::string_view before, std::string_view after) {
    constexpr std::string_view lead = int8_units_lead;
    const std::size_t before_end = before.find(lead);
    const std::size_t after_end = after.find(lead);
    list.note("BLAS kernel", before.substr(0, before_end), after.substr(0, after_end));
    if (before_end != std::string_view::npos && after_end != std::string_view::npos) {
        list.note("int8 units", before.substr(before_end + lead.size()),
                  after.substr(after_end + lead.size()));
    }
}

/// A run may hold the width that a link had while it idled, or what the bridge inside an Arc card claims. So
/// for a card that has stayed in its slot, only the generation tells of a change.
bool is_same_link(const DeviceInfo& before, const DeviceInfo& after) {
    constexpr std::string_view inside_arc = "PCIe 1.0 x1";
    const auto generation = [](std::string_view link) { return link.substr(0, link.rfind(" x")); };
    return !before.pci_address.empty() && before.pci_address == after.pci_address &&
           (generation(before.link) == generation(after.link) || before.link == inside_arc ||
            after.link == inside_arc);
}

/// PCI addresses name the same slots only on the `same_board`.
void note_device(DifferenceList& list, const std::string& label, const std::optional<DeviceInfo>& before,
                 const std::optional<DeviceInfo>& after, bool same_board) {
    if (!before || !after) {
        list.note(label, before ? before->name : "absent", after ? after->name : "absent");
    } else if (is_cpu(before->id) && is_cpu(after->id)) {
        list.note("BLAS", before->library, after->library);
        note_cpu_kernels(list, before->kernel, after->kernel);
    } else {
        list.note(label, before->name, after->name);
        list.note(label + " memory", rough_memory(before->memory_bytes), rough_memory(after->memory_bytes));
        list.note(label + " driver", before->driver, after->driver);
        list.note(label + " library", before->library, after->library);
        list.note(label + " kernel", before->kernel, after->kernel);
        if (!same_board || !is_same_link(*before, *after)) {
            list.note(label + " link", before->link, after->link);
        }
    }
}

/// Accelerators are paired by their places, since `cuda:0` here may stand against `opencl:1` there.
void note_used_hardware(DifferenceList& list, const Hardware& before, std::vector<std::string> before_ids,
                        const Hardware& after, std::vector<std::string> after_ids) {
    note_cpu(list, before.cpu, after.cpu);
    const bool same_board = before.host == after.host;
    if (std::erase(before_ids, cpu_id) + std::erase(after_ids, cpu_id) > 0) {
        note_device(list, "cpu", find_device(before, cpu_id), find_device(after, cpu_id), same_board);
    }
    for (std::size_t place = 0; place < std::min(before_ids.size(), after_ids.size()); ++place) {
        const std::string& id = before_ids[place];
        note_device(list, id == after_ids[place] ? printable(id) : fmt::format("accelerator {}", place + 1),
                    find_device(before, id), find_device(after, after_ids[place]), same_board);
    }
    list.note("host", before.host, after.host);
    list.note("system", before.system, after.system);
}

std::string stated_precision(const Run& run) {
    const bool guessed = std::ranges::any_of(
        run.warnings, [](const Warning& warning) { return warning.code == unknown_precision_code; });
    return guessed ? "" : std::string(splitpoint::name_of(run.plan.precision));
}

void note_settings(DifferenceList& list, const Plan& before, const Plan& after) {
    list.note("threads", before, after,
              [](const Plan& plan) { return plan.threads > 0 ? std::to_string(plan.threads) : "automatic"; });
    list.note("memory mode", name_of(before.memory), name_of(after.memory));
    if (before.workload == after.workload) {
        list.note("operation", before, after, format_operation);
        list.note("methods", before, after,
                  [](const Plan& plan) { return allows_emulation(plan) ? methods_phrase(plan) : "native"; });
        list.note("accuracy", before, after, [](const Plan& plan) {
            return accuracy_of(plan) == 0 ? "native" : spell_scalar(accuracy_of(plan));
        });
    }
}

/// What only a run with its whole plan can say; a CSV export leaves these out.
void note_rare_settings(DifferenceList& list, const Plan& before, const Plan& after) {
    list.note("device memory cap", before, after, [](const Plan& plan) {
        return plan.device_memory_bytes > 0 ? format_bytes(plan.device_memory_bytes) : "none";
    });
    list.note("leading dimensions", before, after, [](const Plan& plan) {
        std::vector<std::int64_t> strides;
        for (const WorkloadOption* option : workload_options()) {
            if (option->role == WorkloadOption::Role::stride) {
                strides.push_back(std::get<std::int64_t>(option->value_in(plan)));
            }
        }
        return std::ranges::max(strides) == 0 ? "packed" : fmt::format("{}", fmt::join(strides, ", "));
    });
    list.note("operands", before, after, [](const Plan& plan) {
        return plan.a_file.empty() ? "random"
                                   : plan.a_file + (plan.b_file.empty() ? "" : " and " + plan.b_file);
    });
}

} // namespace

bool is_table(const Run& run) {
    return !run.hardware && std::ranges::any_of(run.points, [](const Point& point) {
        return point.status == PointStatus::imported;
    });
}

bool are_of_one_grid(const Run& one, const Run& other) {
    const std::optional<int> grid = grid_of(one.annotation.tags);
    return grid && grid == grid_of(other.annotation.tags);
}

std::vector<Difference> hardware_differences(const Hardware& before, const Hardware& after,
                                             const std::vector<std::string>& devices) {
    std::vector<std::string> ids = devices;
    for (const Hardware* hardware : {&before, &after}) {
        for (const DeviceInfo& device : hardware->devices) {
            if (devices.empty() && std::ranges::count(ids, device.id) == 0) {
                ids.push_back(device.id);
            }
        }
    }
    DifferenceList list;
    note_cpu(list, before.cpu, after.cpu);
    for (const std::string& id : ids) {
        note_device(list, printable(id), find_device(before, id), find_device(after, id),
                    /*same_board=*/true);
    }
    return list.found;
}

std::vector<Difference> run_differences(const Run& before, const Run& after) {
    DifferenceList list;
    list.note("devices", before, after,
              [](const Run& run) { return fmt::format("{}", fmt::join(run.plan.devices, ", ")); });
    if (before.hardware && after.hardware) {
        std::vector<std::string> after_ids;
        std::ranges::transform(matching_order(before.plan.devices, after.plan.devices),
                               std::back_inserter(after_ids),
                               [&](int position) { return after.plan.devices[position]; });
        note_used_hardware(list, *before.hardware, before.plan.devices, *after.hardware, after_ids);
        note_rare_settings(list, before.plan, after.plan);
    } else {
        list.note("CPU", before, after,
                  [](const Run& run) { return run.hardware ? run.hardware->cpu.model : ""; });
    }
    list.note("workload", before.plan.workload, after.plan.workload);
    list.note("precision", before, after, stated_precision);
    if (!is_table(before) && !is_table(after)) {
        note_settings(list, before.plan, after.plan);
    }
    list.note("Splitpoint version", before.version, after.version);
    return list.found;
}

} // namespace splitpoint::analysis
