#pragma once

#include "engine/core/protocol/board.hpp"
#include "engine/core/types/profile.hpp"

namespace splitpoint::exec {

/// Why no rule of these orders sends such calls to the engine, as a clause. Empty if one does.
std::string why_not_sent(const offload::Orders& orders, const CallGroup& calls);

/// Whether the policy has measured nothing like these calls: they reach no rule, or only that of a far
/// smaller size at which offloading did not pay yet.
bool is_unmeasured(const offload::Orders& orders, const CallGroup& calls);

/// Why calls with this fate stayed with the program's library. Empty if they did not.
std::string reason_of(offload::Fate fate, const offload::Orders& orders, const CallGroup& calls);

inline constexpr const char* not_taken_reason = "exec does not take this routine";
inline constexpr const char* idle_reason = "there was nothing to compute";

} // namespace splitpoint::exec
