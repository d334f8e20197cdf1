#include "engine/results/profile/account.hpp"

#include "engine/core/protocol/routines.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace splitpoint::profiles {
namespace {

void add_stayed(RoutineTotal& total, const CallGroup& calls, const std::string& reason) {
    auto same = std::ranges::find(total.stayed, reason, &Stayed::reason);
    if (same == total.stayed.end()) {
        same = total.stayed.insert(same, {reason});
    }
    same->count += calls.count;
    same->seconds += calls.seconds;
}

bool names_taken(const std::string& name) {
    const offload::Routine* routine = offload::find_routine(name);
    return routine != nullptr && routine->is_taken();
}

} // namespace

std::vector<RoutineTotal> routine_totals(const Account& account) {
    std::map<std::string, RoutineTotal> by_name;
    for (std::size_t index = 0; const CallGroup& calls : account.profile.calls) {
        const std::string* reason = account.reasons.empty() ? nullptr : &account.reasons.at(index++);
        const std::int64_t offloaded = reason != nullptr && reason->empty() ? calls.count : 0;
        if (!calls.within.empty()) {
            by_name[calls.within].offloaded_inside += offloaded;
            continue;
        }
        RoutineTotal& total = by_name[calls.name];
        total.name = calls.name;
        total.precision = calls.precision;
        total.count += calls.count;
        total.seconds += calls.seconds;
        total.offloaded += offloaded;
        if (reason != nullptr && !reason->empty()) {
            add_stayed(total, calls, *reason);
        }
    }
    std::vector<RoutineTotal> totals;
    for (auto& [name, total] : by_name) {
        if (total.count > 0) {
            total.offloaded_inside = total.offloaded < total.count ? total.offloaded_inside : 0;
            std::ranges::stable_sort(total.stayed, std::greater{}, &Stayed::seconds);
            totals.push_back(std::move(total));
        }
    }
    std::ranges::stable_sort(totals, std::greater{}, &RoutineTotal::seconds);
    return totals;
}

double call_seconds(const Profile& profile) {
    double seconds = 0;
    for (const CallGroup& calls : profile.calls) {
        seconds += calls.within.empty() ? calls.seconds : 0;
    }
    return seconds;
}

double wall_factor(const Profile& profile) {
    const double seconds = call_seconds(profile);
    return seconds > profile.busy_s ? profile.busy_s / seconds : 1;
}

double outside_seconds(const Account& account) {
    return std::max(account.profile.wall_s - account.profile.busy_s - account.setup_s, 0.0);
}

bool is_taken(const CallGroup& calls) {
    return names_taken(calls.name);
}

bool is_inside_taken(const CallGroup& calls) {
    return names_taken(calls.within);
}

std::optional<offload::Likeness> likeness_of(const CallGroup& calls) {
    const offload::Routine* routine = offload::find_routine(calls.name);
    if (routine == nullptr || !routine->is_taken() || calls.flops == 0) {
        return std::nullopt;
    }
    const offload::Likeness like = offload::likeness_of(routine->operation, calls.shape, calls.vectors);
    return gemm_flops(like.product()) > 0 && std::isfinite(like.times) && like.times > 0 ? std::optional(like)
                                                                                         : std::nullopt;
}

double taken_seconds(const Profile& profile) {
    double seconds = 0;
    for (const CallGroup& calls : profile.calls) {
        seconds += is_taken(calls) && !is_inside_taken(calls) ? calls.seconds : 0;
    }
    return std::min(seconds * wall_factor(profile), profile.busy_s);
}

} // namespace splitpoint::profiles
