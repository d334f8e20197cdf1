#pragma once

#include "engine/runtime/execute/machine.hpp"

namespace splitpoint::ops {

/// A planner that fits its tiles to a memory refuses to cut the work finer than this.
inline constexpr int most_tasks = 200'000;

/// A device as such a planner sees it.
struct DeviceBudget {
    std::string id;
    bool is_processor = false;
    double share = 0;
    std::int64_t bytes = 0; ///< For its stores.
};

/// All that the device's stores may take.
DeviceBudget budget_of(const execute::Unit& unit, double share);

/// The libraries' working memory is known only for a given schedule. If the schedule does not fit with it,
/// this lowers the budget for another try.
bool fits_or_shrink(execute::Unit& unit, const schedule::Schedule& schedule, DeviceBudget& budget);

/// Throws Unsuitable: the budget lacks these bytes. `what` ends in "need" or "needs".
[[noreturn]] void refuse_memory(const char* what, std::int64_t bytes, const DeviceBudget& budget);

/// Throws Unsuitable with this advice unless a device is given about the share that was asked for it.
void require_share(const std::string& id, double asked, double given, const char* advice);

} // namespace splitpoint::ops
