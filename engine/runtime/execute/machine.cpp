#include "engine/runtime/execute/machine.hpp"

#include "engine/core/text/names.hpp"
#include "engine/core/types/limits.hpp"
#include "engine/runtime/detect/core_kinds.hpp"
#include "engine/runtime/detect/detect.hpp"
#include "engine/runtime/execute/host_memory.hpp"

#include <fmt/core.h>

#include <sys/mman.h>

#include <cstring>

namespace splitpoint::execute {
namespace {

/// More threads than this do not copy faster: memory and the link are full by then.
constexpr int useful_stagers = 14;
constexpr std::int64_t default_shared_bytes = 768 << 20;

} // namespace

CoreBinding bind_cores(std::span<const Core> allowed, const Allowance& allowance, int accelerators) {
    if (std::ssize(allowed) != allowance.usable_cores ||
        allowance.threads + accelerators > std::ssize(allowed)) {
        return {};
    }
    // The last are the fastest: a feeder's delays hold up its whole accelerator.
    return {{allowed.end() - accelerators, allowed.end()}, {allowed.begin(), allowed.end() - accelerators}};
}

std::int64_t memory_cap(const kernels::DeviceInfo& device, const Allowance& allowance,
                        std::int64_t available_bytes, std::int64_t host_sharers) {
    const std::int64_t asked = allowance.device_memory_bytes;
    if (!device.shares_host_memory) {
        return asked;
    }
    const std::int64_t spare = std::min(available_bytes / 4, (available_bytes - allowance.operand_bytes) / 2);
    const std::int64_t usual = device.shares_cpu_cores ? default_shared_bytes : spare;
    return std::max(std::min(asked == 0 ? usual / host_sharers : asked, spare / host_sharers),
                    limits::least_device_memory_bytes);
}

void Unit::require(kernels::Precision precision) const {
    if (const auto lack = info.unsupported.find(precision); lack != info.unsupported.end()) {
        throw Unsuitable(
            fmt::format("{} cannot compute in {}: {}", info.id, name_of(precision), lack->second));
    }
}

kernels::ProcessorEmulation& Unit::processor_emulation() {
    return emulation ? *emulation
                     : require_kit(emulation = processor->make_emulation(), info.id, "emulation");
}

kernels::ProcessorStreaming& Unit::processor_streaming() {
    return streaming ? *streaming : require_kit(streaming = processor->make_streaming(), info.id);
}

Machine::Machine(std::vector<kernels::Device> devices, const Allowance& allowance)
    : accelerators_(static_cast<int>(
          std::ranges::count_if(devices, [](const kernels::Device& device) { return !device.processor; }))),
      threads_(allowance.threads), worker_cores_(default_threads(allowance.usable_cores, accelerators_)) {
    CoreBinding cores = bind_cores(allowed_cores(), allowance, accelerators_);
    const std::int64_t available_bytes = available_memory_bytes();
    const std::int64_t host_sharers = std::ranges::count_if(devices, [](const kernels::Device& device) {
        return !device.processor && device.info.shares_host_memory;
    });
    std::vector<std::vector<Core>> bindings;
    for (kernels::Device& device : devices) {
        Unit& unit = units_.emplace_back(Unit{*this, static_cast<int>(units_.size()), std::move(device.info),
                                              std::move(device.processor)});
        bindings.push_back(fastest_cores(cores.workers, unit.processor ? threads_ : accelerators_));
        if (unit.processor) {
            continue;
        }
        if (!cores.feeders.empty()) {
            bindings.back() = {cores.feeders.back()};
            cores.feeders.pop_back();
        }
        const std::int64_t cap = memory_cap(unit.info, allowance, available_bytes, host_sharers);
        const int stagers = std::clamp(worker_cores_ / accelerators_, 1, useful_stagers);
        unit.station = std::make_unique<Station>(unit.info.id, std::move(device.accelerator), cap, stagers,
                                                 cores.workers);
    }
    drivers_ = std::make_unique<ThreadPool>(bindings);
    helpers_ =
        std::make_unique<ThreadPool>(std::vector<std::vector<Core>>(std::min(allowance.usable_cores, 32)));
}

Machine::~Machine() = default;

kernels::HostBuffer Machine::host_scratch(std::int64_t bytes) {
    if (!scratch_ || scratch_->bytes() < bytes) {
        scratch_.reset();
        scratch_ = std::make_unique<HostMemory>(*this, bytes, false);
        // Emulation streams through gigabytes of it. A system without huge pages refuses, and is only slower.
        static_cast<void>(madvise(scratch_->data(), bytes, MADV_HUGEPAGE));
        // Touched now, so that no page is first met while the clock runs.
        std::memset(scratch_->data(), 0xFF, bytes);
    }
    return scratch_->store();
}

void Machine::clear() {
    scratch_.reset();
    for (Unit& unit : units_) {
        unit.streaming.reset();
        if (unit.station) {
            unit.station->clear();
        }
    }
}

} // namespace splitpoint::execute
