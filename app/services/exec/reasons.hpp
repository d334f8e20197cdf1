#pragma once

#include "engine/core/protocol/board.hpp"
#include "engine/core/types/profile.hpp"

namespace splitpoint::exec {

/// A size at which offloading did not pay says nothing of one with so many times its work.
inline constexpr double far_more_work = 4;

/// Whether exec takes such calls, and each lasts long enough that handing it over could pay.
bool may_gain(const CallGroup& calls);

/// Whether they may gain, and are no part of a call that exec would take whole.
bool is_worth_measuring(const CallGroup& calls);

/// Why no rule of these orders sends such calls to the engine, as a clause. Empty if one does.
std::string why_not_sent(const offload::Orders& orders, const CallGroup& calls);

/// Whether the policy has yet to measure anything like such a call: it reaches no rule, or only that of a far
/// smaller size at which offloading did not pay yet, and no larger size has lost too.
bool is_unmeasured(const offload::Orders& orders, Precision precision, const offload::Likeness& like);

/// Whether the calls are worth measuring, and unmeasured.
bool awaits_tuning(const offload::Orders& orders, const CallGroup& calls);

/// Why calls with this fate stayed with the program's library. Empty if they did not.
std::string reason_of(offload::Fate fate, const offload::Orders& orders, const CallGroup& calls);

inline constexpr const char* not_taken_reason = "exec does not take this routine";
inline constexpr const char* idle_reason = "there was nothing to compute";

} // namespace splitpoint::exec
