// splitpoint_alloc and splitpoint_free.

#include "engine/core/policy/put_text.hpp"
#include "engine/library/api/engine.hpp"
#include "engine/library/api/process.hpp"
#include "engine/library/api/report.hpp"
#include "engine/runtime/detect/detect.hpp"
#include "kernels/api/device_id.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <map>

namespace splitpoint::library {
namespace {

struct Allocation {
    std::unique_ptr<kernels::PinnedMemory> pinned;
    std::unique_ptr<void, decltype(&std::free)> ordinary{nullptr, std::free};
    pid_t process = getpid();

    void* data() const { return pinned ? pinned->data() : ordinary.get(); }
};

/// Under the brief lock.
auto& allocations = *new std::map<void*, Allocation>;

/// Opened apart from those that compute, which a failure or another choice closes. For the engine's thread.
auto& pinners = *new std::map<std::pair<pid_t, std::string>, kernels::Device>;

/// Memory that CUDA pins is pinned for every CUDA device, so that serves the most. Empty if there is none.
std::string pinner_for(const Choice& choice) {
    std::string found;
    if (choice.is_split ? choice.orders.rules.front().offloads : choice.orders.least_flops < HUGE_VAL) {
        for (const offload::BoardDevice& device :
             std::span(choice.orders.devices.data(), choice.orders.device_count)) {
            const std::string_view id = kernels::whole_device_of(device.id.data());
            if (kernels::device_kind(id) == kernels::DeviceKind::cuda) {
                return std::string(id);
            }
            found = found.empty() && !kernels::is_cpu(id) ? id : found;
        }
    }
    return found;
}

std::unique_ptr<kernels::PinnedMemory> pin_on(const std::string& id, std::int64_t bytes) {
    kernels::Device& device = pinners[{getpid(), id}];
    if (!device.accelerator) {
        const offload::KeptEnvironment environment;
        const offload::KeptSignalHandlers handlers;
        offload::BoardDevice wanted;
        offload::put_text(wanted.id, id);
        device = std::move(open_devices({wanted}).front());
    }
    return device.accelerator->allocate_pinned(bytes);
}

Allocation allocate(std::size_t bytes) {
    if (std::cmp_greater(bytes, available_memory_bytes())) {
        throw Failure(SPLITPOINT_ERROR_MEMORY, fmt::format("the host has no {} bytes free", bytes));
    }
    Allocation allocation;
    if (const std::string id = pinner_for(*chosen()); id.empty()) {
        note_devices(kernels::cpu_id, "the memory is ordinary, as no accelerator is in use");
    } else {
        try {
            run_on_engine([&] { allocation.pinned = pin_on(id, static_cast<std::int64_t>(bytes)); });
            note_devices(id, "the memory is pinned");
            return allocation;
        } catch (const std::runtime_error& error) {
            note_devices(kernels::cpu_id, fmt::format("the memory is ordinary: {}", error.what()));
        }
    }
    // Whole pages, so that the engine can pin each operand by itself.
    const std::size_t page = sysconf(_SC_PAGESIZE);
    allocation.ordinary.reset(std::aligned_alloc(page, (bytes + page - 1) / page * page));
    if (!allocation.ordinary) {
        throw std::bad_alloc();
    }
    return allocation;
}

} // namespace

extern "C" void* splitpoint_alloc(std::size_t bytes) {
    void* memory = nullptr;
    guarded(__func__, [&] {
        Allocation allocation = allocate(std::max<std::size_t>(bytes, 1));
        void* const data = allocation.data();
        const auto lock = brief_lock();
        allocations.emplace(data, std::move(allocation));
        memory = data;
    });
    return memory;
}

extern "C" int splitpoint_free(void* memory) {
    return guarded(__func__, [&] {
        auto lock = brief_lock();
        const auto entry = allocations.extract(memory);
        lock.unlock();
        if (entry.empty() && memory != nullptr) {
            throw Failure(-1, "memory (argument 1) is not from splitpoint_alloc, or is free already");
        }
        if (entry.empty() || !entry.mapped().pinned) {
            return;
        }
        if (Allocation& allocation = entry.mapped(); allocation.process == getpid()) {
            run_on_engine([&] { allocation.pinned.reset(); });
        } else {
            std::ignore = allocation.pinned.release(); // The driver is the parent's.
        }
    });
}

} // namespace splitpoint::library
