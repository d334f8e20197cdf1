#include "engine/measure/admission.hpp"

#include "engine/detect/detect.hpp"
#include "engine/plan/expand.hpp"
#include "engine/plan/format.hpp"
#include "engine/plan/validate.hpp"
#include "engine/types/input_error.hpp"
#include "engine/types/version.hpp"
#include "engine/workloads/workload.hpp"

#include <fmt/core.h>

namespace splitpoint::measure {
namespace {

void check_memory(const Plan& plan) {
    const std::int64_t available = available_memory_bytes();
    for (const Shape& shape : plan.sizes) {
        if (const std::int64_t needed = host_bytes(plan, shape); needed > available) {
            throw InputError(fmt::format("size {} needs {} of host memory, and {} is available",
                                         format_shape(shape), format_bytes(needed), format_bytes(available)));
        }
    }
}

void check_devices(const Plan& plan, kernels::Backends& backends) {
    try {
        for (const std::string& id : plan.devices) {
            backends.open(id);
        }
    } catch (const kernels::DeviceError& error) {
        throw InputError(error.what());
    }
}

} // namespace

event::Started admit(Plan plan, kernels::Backends& backends) {
    validate(plan);
    workloads::workload_named(plan.workload).resolve(plan);
    check_memory(plan);
    check_devices(plan, backends);

    Hardware hardware = detect_hardware(backends);
    if (plan.devices.empty()) {
        plan.devices = hardware.default_devices;
    }
    if (plan.devices.empty()) {
        throw InputError("no device can be used; `splitpoint-cli devices` gives the reasons");
    }
    if (plan.threads == 0) {
        const auto accelerators = std::ssize(plan.devices) - std::ranges::count(plan.devices, "cpu");
        plan.threads = default_threads(hardware.cpu.usable_cores, static_cast<int>(accelerators));
    }
    validate(plan);
    return {std::string(product_version()), std::move(hardware), std::move(plan)};
}

std::unique_ptr<execute::Machine> open_machine(const event::Started& admitted, kernels::Backends& backends) {
    std::vector<kernels::Device> devices;
    for (const std::string& id : admitted.plan.devices) {
        devices.push_back(backends.open(id));
    }
    const execute::Allowance allowance{admitted.hardware.cpu.usable_cores, admitted.plan.threads,
                                       admitted.plan.device_memory_bytes};
    return std::make_unique<execute::Machine>(std::move(devices), allowance);
}

} // namespace splitpoint::measure
