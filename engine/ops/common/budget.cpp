#include "engine/ops/common/budget.hpp"

#include "engine/core/text/format.hpp"

#include <fmt/core.h>

namespace splitpoint::ops {
namespace {

/// Half a step of the default sweep, so that no two of its points are the same division.
constexpr double largest_share_error = 1.0 / 32;

} // namespace

DeviceBudget budget_of(const execute::Unit& unit, double share) {
    const auto limits = unit.station ? unit.station->limits() : schedule::MemoryLimits{};
    return {unit.info.id, !unit.station, share, std::min(limits.total_bytes, limits.buffer_bytes)};
}

bool fits_or_shrink(execute::Unit& unit, const schedule::Schedule& schedule, DeviceBudget& budget) {
    if (!unit.station) {
        return true;
    }
    const schedule::Footprint footprint = unit.station->footprint_of(schedule, unit.index);
    if (unit.station->limits().admit(footprint)) {
        return true;
    }
    const std::int64_t used = std::min(schedule.loads.at(unit.index).memory.total_bytes(), budget.bytes);
    const std::int64_t excess = footprint.total_bytes() - unit.station->limits().total_bytes;
    budget.bytes = used - 1 - std::clamp(excess, used / 32, used / 4);
    return false;
}

void refuse_memory(const char* what, std::int64_t bytes, const DeviceBudget& budget) {
    throw Unsuitable(fmt::format("{} {} and working memory, which is more than {} may use", what,
                                 format_bytes(bytes), budget.id));
}

void require_share(const std::string& id, double asked, double given, const char* advice) {
    if ((asked > 0 && given == 0) || std::abs(given - asked) > largest_share_error) {
        throw Unsuitable(fmt::format("{} would get {} of the work, not {}; {}", id, format_share(given),
                                     format_share(asked), advice));
    }
}

} // namespace splitpoint::ops
