#include "engine/results/tables/facts.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/statistics/statistics.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/results/analysis/bottleneck.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "kernels/api/slices.hpp"

#include <fmt/core.h>

namespace splitpoint::tables {
namespace {

Table work_facts(const std::string& device, const DeviceWork& work) {
    Table list{.title = device};
    if (work.share == 0 && work.finish_s == 0) {
        list.add_field("Did", "nothing");
        return list;
    }
    list.add_field("Did", fmt::format("{} in {}, done after {}", format_share(work.share),
                                      name_of(work.computes_in), format_seconds(work.finish_s)));
    list.add_field("Arithmetic", work.emulated ? emulation_account(*work.emulated) : "");
    if (work.threads > 0) {
        list.add_field(work.transfer == Route::none ? "Threads" : "Staging threads",
                       std::to_string(work.threads));
    }
    list.add_field("Transfers", std::string(name_of(work.transfer)));
    if (const std::int64_t moved = work.uploaded_bytes + work.downloaded_bytes; moved > 0) {
        std::string text =
            format_bytes(work.uploaded_bytes) + " up, " + format_bytes(work.downloaded_bytes) + " down";
        if (work.minimum_bytes > 0) {
            text += fmt::format(": {:.2f}x the minimum", static_cast<double>(moved) / work.minimum_bytes);
        }
        list.add_field("Moved", text);
    }
    if (work.memory_bytes > 0) {
        list.add_field("Memory", format_bytes(work.memory_bytes) + (work.out_of_core ? ", out of core" : ""));
    }
    list.add_field("Clock", work.clock_mhz ? fmt::format("{:.0f} MHz", *work.clock_mhz) : "");
    list.add_field("Power", work.power_w ? fmt::format("{:.0f} W", *work.power_w) : "");
    list.add_field("Energy", work.energy_j ? fmt::format("{:.3g} J an execution", *work.energy_j) : "");
    return list;
}

void add_timing(Table& list, const Run& run, const Point& point, const Timing& timing) {
    std::string time = format_seconds(timing.median_s);
    if (timing.interval_s) {
        time += fmt::format(" (95%: {} to {})", format_seconds(timing.interval_s->low),
                            format_seconds(timing.interval_s->high));
    }
    list.add_field("Time", time);
    list.add_field("Rate", format_rate(run.plan, method_that_ran(point), timing.gflops));
    list.add_field("Samples", timing.samples > 0 ? std::to_string(timing.samples) : "");
    for (const auto& [label, samples] :
         {std::pair{"Afresh", &point.fresh_samples_s}, {"Beside busy cores", &point.control_samples_s}}) {
        if (!samples->empty()) {
            list.add_field(label, joined({format_seconds(analysis::median(*samples)),
                                          counted(samples->size(), "sample")}));
        }
    }
    if (const std::optional<Conditions>& conditions = point.conditions) {
        list.add_field("Others took",
                       fmt::format("{:.2f} cores; the hypervisor {:.2f}", conditions->others_cores,
                                   conditions->stolen_cores),
                       is_disturbed(conditions) ? std::optional(Tone::warning) : std::nullopt);
    }
    const Study* study = analysis::study_of(run, point.setting.shape);
    const auto share = share_of(point);
    if (study != nullptr && study->model && analysis::is_modelled(run.plan, point.setting) && share) {
        if (const auto predicted = analysis::predict(*study->model, *share)) {
            list.add_field("Model error", fmt::format("{:+.0f}%", (*predicted / timing.median_s - 1) * 100));
        }
    }
}

Table processor_facts(const CpuInfo& cpu) {
    Table list{.title = "Processor"};
    list.add_field("Model", cpu.model);
    list.add_field("Cores", fmt::format("{} physical, {} logical", cpu.physical_cores, cpu.logical_cores));
    if (cpu.small_cores > 0) {
        list.add_field("Kinds of core", fmt::format("{} fast, {} small", cpu.physical_cores - cpu.small_cores,
                                                    cpu.small_cores));
    }
    list.add_field("Usable cores", std::to_string(cpu.usable_cores));
    list.add_field("NUMA nodes", std::to_string(cpu.numa_nodes));
    for (const Cache& cache : cpu.caches) {
        list.add_field(cache.name + " cache",
                       fmt::format("{} × {}{}", cache.count, format_bytes(cache.bytes),
                                   cache.cores.empty() ? "" : ", " + cache.cores + " cores"));
    }
    list.add_field("Instructions", joined(cpu.instruction_sets));
    return list;
}

Table device_facts(const DeviceInfo& device) {
    Table list{.title = device.id};
    list.add_field("Name", device.name);
    list.add_field("Note",
                   device.shares_cpu_cores
                       ? "Runs on the CPU's own cores, so a split with the CPU gains little or nothing"
                       : "",
                   Tone::warning);
    list.add_field("Memory", device.memory_bytes > 0 ? format_bytes(device.memory_bytes) : "");
    list.add_field(is_cpu(device.id) ? "Most BLAS threads" : "Compute units",
                   device.compute_units > 0 ? std::to_string(device.compute_units) : "");
    list.add_field("Clock", device.clock_mhz > 0 ? fmt::format("{} MHz", device.clock_mhz) : "");
    list.add_field("Slices", device.no_slices.empty() ? kernels::slice_sizes_text(device)
                                                      : "None: " + device.no_slices);
    list.add_field("Link", device.link);
    list.add_field("PCI address", device.pci_address);
    list.add_field("Driver", device.driver);
    list.add_field("Library", device.library);
    list.add_field("Kernel", device.kernel);
    std::vector<std::string> peaks;
    for (const auto& [precision, gflops] : device.peak_gflops) {
        peaks.push_back(fmt::format("{} in {}", format_gflops(gflops), name_of(precision)));
    }
    list.add_field("Upper bound",
                   peaks.empty() ? "" : joined(peaks, "\n") + "\nReal rates are lower: probes measure them");
    for (const auto& [precision, reason] : device.unsupported) {
        list.add_field(fmt::format("No {}", name_of(precision)), reason);
    }
    return list;
}

} // namespace

std::vector<Table> point_facts(const Run& run, const Point& point) {
    Table whole{.title = joined({"Size " + format_shape(point.setting.shape),
                                 format_setting(point.setting) + emulation_note(point)})};
    if (point.status != PointStatus::ok) {
        whole.add_field("Status", joined({std::string(name_of(point.status)), point.message}, ": "),
                        point.status == PointStatus::imported ? std::nullopt : std::optional(Tone::warning));
    }
    for (const Warning& label : point.labels) {
        whole.add_field(label.code, label.message, Tone::warning);
    }
    if (point.timing) {
        add_timing(whole, run, point, *point.timing);
    }
    whole.add_field("Arithmetic", emulation_account(point));
    whole.add_field("Cold time", point.cold_s ? format_seconds(*point.cold_s) : "");
    whole.add_field("Error", point.error ? format_error(*point.error) + ", relative" : "");
    whole.add_field("Tile", point.tile > 0 ? std::to_string(point.tile) : "");
    if (const auto bottleneck = analysis::bottleneck_of(point, run)) {
        whole.add_field("Bottleneck", bottleneck->sentence);
    }
    std::vector<Table> lists{whole};
    for (std::size_t device = 0; device < point.work.size(); ++device) {
        lists.push_back(work_facts(device_label(run.plan, static_cast<int>(device)), point.work[device]));
    }
    return lists;
}

std::vector<Table> hardware_facts(const Hardware& hardware) {
    std::vector<Table> lists;
    for (const DeviceInfo& device : hardware.devices) {
        lists.push_back(device_facts(device));
    }
    for (const UnavailableBackend& backend : hardware.unavailable) {
        lists.push_back({.title = backend.name + " is unavailable"});
        lists.back().add_field("Reason", backend.reason, Tone::warning);
    }
    Table machine{.title = "Machine"};
    machine.add_field("Host", hardware.host);
    machine.add_field("System", hardware.system);
    machine.add_field("Memory", format_bytes(hardware.cpu.memory_bytes));
    machine.add_field("Default devices", joined(hardware.default_devices));
    for (const Warning& warning : hardware.warnings) {
        machine.add_field("Warning", warning.message, Tone::warning);
    }
    lists.push_back(machine);
    lists.push_back(processor_facts(hardware.cpu));
    return lists;
}

} // namespace splitpoint::tables
