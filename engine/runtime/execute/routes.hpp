#pragma once

#include "engine/core/types/point.hpp"
#include "engine/runtime/execute/job.hpp"
#include "engine/runtime/execute/machine.hpp"

namespace splitpoint::execute {

/// The driver's own copying of pageable memory is worth trying up to this size.
inline constexpr std::int64_t most_driver_bytes = std::int64_t{32} << 20;

/// `pinned` if the accelerator takes all of the stores for pinned, otherwise `driver`.
Route unaided_route(Unit& unit, const HostStores& host);

/// The route for large problems. Finding it does nothing to the stores.
Route usual_route(Unit& unit, const HostStores& host);

/// The routes that an accelerator has to these stores, the usual one first.
std::vector<Route> routes_for(Unit& unit, const HostStores& host);

/// Pins, for as long as the result lives, what the device's tasks copy: everything, if the job grows.
std::vector<std::unique_ptr<kernels::PinnedMemory>> register_stores(Unit& unit, const Job& job);

} // namespace splitpoint::execute
