#include "engine/runtime/execute/routes.hpp"

#include "kernels/api/error.hpp"

namespace splitpoint::execute {
namespace {

bool all_stores(const HostStores& host, const std::function<bool(std::byte*)>& holds) {
    return std::ranges::all_of(
        host, [&](const kernels::HostBuffer& store) { return store.bytes() == 0 || holds(store.data()); });
}

} // namespace

Route unaided_route(Unit& unit, const HostStores& host) {
    const auto is_pinned = [&](std::byte* data) { return unit.station->accelerator().is_pinned(data); };
    return all_stores(host, is_pinned) ? Route::pinned : Route::driver;
}

Route usual_route(Unit& unit, const HostStores& host) {
    const Route unaided = unaided_route(unit, host);
    // A device on the CPU's own cores reads any memory equally well.
    if (unaided == Route::pinned || unit.info.shares_cpu_cores) {
        return unaided;
    }
    try {
        unit.station->stager();
        return Route::staged;
    } catch (const kernels::DeviceError&) {
        return unaided; // Nothing can be pinned. If the device itself has failed, the driver's route says so.
    }
}

std::vector<Route> routes_for(Unit& unit, const HostStores& host) {
    if (const Route usual = usual_route(unit, host); usual != Route::staged) {
        return {usual};
    }
    kernels::Accelerator& accelerator = unit.station->accelerator();
    // No page can be registered twice, by two devices or by one that has pinned it already.
    const auto registers = [&](std::byte* data) {
        return !accelerator.is_pinned(data) && accelerator.pin(data, 1);
    };
    std::vector<Route> routes{Route::staged, Route::driver};
    try {
        if (unit.machine.accelerators() == 1 && all_stores(host, registers)) {
            routes.insert(routes.end() - 1, Route::registered);
        }
    } catch (const kernels::DeviceError&) {
        return routes; // Nothing more can be pinned.
    }
    return routes;
}

std::vector<std::unique_ptr<kernels::PinnedMemory>> register_stores(Unit& unit, const Job& job) {
    std::array<schedule::Range, schedule::store_count> copied;
    for (const schedule::Task& task : job.graph().tasks()) {
        if (const auto* lines = std::get_if<schedule::Lines>(&task.command);
            lines && task.device == unit.index) {
            const std::int64_t begin = task.a.offset * lines->element_bytes;
            const std::int64_t end =
                begin + ((lines->count - 1) * task.a.stride + lines->length) * lines->element_bytes;
            schedule::Range& bytes = copied.at(task.a.store);
            bytes = {bytes.empty() ? begin : std::min(bytes.begin, begin), std::max(bytes.end, end)};
        }
    }
    std::vector<std::unique_ptr<kernels::PinnedMemory>> registrations;
    for (std::size_t store = 0; store < copied.size(); ++store) {
        const kernels::HostBuffer& memory = job.host()[store];
        if (const auto bytes = job.grows() ? schedule::Range{0, memory.bytes()} : copied[store];
            !bytes.empty()) {
            registrations.push_back(
                unit.station->accelerator().pin(memory.data() + bytes.begin, bytes.size()));
        }
    }
    return registrations;
}

} // namespace splitpoint::execute
