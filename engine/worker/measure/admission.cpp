#include "engine/worker/measure/admission.hpp"

#include "engine/runtime/detect/blas_limit.hpp"
#include "engine/runtime/detect/detect.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/probed_devices.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/version.hpp"
#include "engine/ops/workload.hpp"
#include "kernels/api/device_id.hpp"
#include "kernels/api/emulation.hpp"

#include <fmt/core.h>

namespace splitpoint::measure {
namespace {

void check_memory(const Plan& plan, const ops::Workload& workload) {
    constexpr std::int64_t countable_bytes = std::int64_t{1} << 62;
    const std::int64_t available = available_memory_bytes();
    for (const Shape& shape : plan.sizes) {
        const auto needed =
            static_cast<std::int64_t>(std::min<double>(workload.needed_bytes(plan, shape), countable_bytes));
        if (needed > available) {
            throw InputError(fmt::format("size {} needs {}{} of host memory, and {} is available",
                                         format_shape(shape), needed < countable_bytes ? "" : "over ",
                                         format_bytes(needed), format_bytes(available)));
        }
    }
}

/// Returns the slices among them, which detection does not list.
std::vector<DeviceInfo> check_devices(const Plan& plan, kernels::Backends& backends) {
    try {
        std::vector<kernels::Device> opened;
        if (plan.goal == Goal::probe) {
            for (const std::string& id : plan.devices) {
                opened.push_back(backends.open(id));
            }
        } else {
            opened = backends.open_together(plan.devices);
        }
        std::vector<DeviceInfo> slices;
        for (const kernels::Device& device : opened) {
            if (kernels::is_slice(device.info.id) && std::ranges::count(slices, device.info) == 0) {
                slices.push_back(device.info);
            }
        }
        return slices;
    } catch (const kernels::DeviceError& error) {
        throw InputError(error.what());
    }
}

/// Only a run that emulates on the CPU asks, as the answer may load a large library.
void describe_integer_units(Hardware& hardware, kernels::Backends& backends) {
    const auto cpu = std::ranges::find(hardware.devices, cpu_id, &DeviceInfo::id);
    if (cpu == hardware.devices.end()) {
        return;
    }
    const kernels::IntegerUnits units = backends.open(cpu_id).processor->make_emulation()->units();
    cpu->kernel += ", int8 on " + units.name;
    if (!units.shortfall.empty()) {
        hardware.warnings.push_back({"slow-int8-kernel", units.shortfall});
    }
}

} // namespace

event::Started admit(Plan plan, kernels::Backends& backends) {
    validate(plan);
    const bool probes = plan.goal == Goal::probe;
    if (!probes) {
        plan = fitted(std::move(plan));
        const ops::Workload& workload = ops::workload_named(plan.workload);
        if (workload.resolve != nullptr) {
            workload.resolve(plan);
            validate(plan);
        }
        check_memory(plan, workload);
    }
    const std::vector<DeviceInfo> slices = check_devices(plan, backends);

    Hardware hardware = detect_hardware(backends);
    if (plan.devices.empty()) {
        plan.devices = probes ? devices_to_probe(hardware) : hardware.default_devices;
    }
    hardware.devices.insert(hardware.devices.end(), slices.begin(), slices.end());
    if (plan.devices.empty()) {
        throw InputError("no device can be used; `splitpoint-cli devices` gives the reasons");
    }
    if (allows_emulation(plan) && std::ranges::count(plan.devices, cpu_id) > 0) {
        describe_integer_units(hardware, backends);
    }
    plan.threads = cpu_threads_for(plan, hardware);
    validate(plan);
    return {std::string(product_version()), std::move(hardware), std::move(plan)};
}

std::vector<Warning> cpu_warnings(const event::Started& admitted) {
    const Plan& plan = admitted.plan;
    const Hardware& hardware = admitted.hardware;
    if (std::ranges::count(plan.devices, cpu_id) == 0) {
        return {};
    }
    std::vector<Warning> warnings = hardware.warnings;
    const bool has_gpu = std::ranges::any_of(hardware.devices, [&](const DeviceInfo& info) {
        return is_gpu(info) && std::ranges::count(plan.devices, info.id) > 0;
    });
    Plan alone = plan;
    alone.devices = {cpu_id};
    alone.threads = 0;
    // The advice below would not help where the BLAS is the limit.
    const bool blas_is_limit =
        blas_limit_warning(hardware) && plan.threads == cpu_threads_for(alone, hardware);
    if (has_gpu && !blas_is_limit && plan.threads < 0.9 * hardware.cpu.usable_cores) {
        warnings.push_back(
            {"cpu-held-back",
             fmt::format("The CPU works on {} of its {} cores at every share, also when alone, so gains over "
                         "it are larger than over the whole CPU. To measure that, run with the CPU as the "
                         "only device and the default threads.",
                         plan.threads, hardware.cpu.usable_cores)});
    }
    return warnings;
}

std::unique_ptr<execute::Machine> open_machine(const event::Started& admitted, kernels::Backends& backends) {
    const Plan& plan = admitted.plan;
    double operand_bytes = 0;
    for (const Shape& shape : plan.sizes) {
        operand_bytes = std::max(operand_bytes, ops::workload_named(plan.workload).needed_bytes(plan, shape));
    }
    const execute::Allowance allowance{admitted.hardware.cpu.usable_cores, plan.threads,
                                       plan.device_memory_bytes, static_cast<std::int64_t>(operand_bytes)};
    return std::make_unique<execute::Machine>(backends.open_together(admitted.plan.devices), allowance);
}

} // namespace splitpoint::measure
