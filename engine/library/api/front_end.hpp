#pragma once

#include "engine/library/call.hpp"

/// What libsplitpoint offers our own front ends beside <splitpoint.h>, whose choice of devices and pinned
/// memory they share. It may change with any version. Any thread may call it.
namespace splitpoint::front_end {

/// Whether `offer` would try such a call. A call below all rules takes no lock. Under an explicit split it is
/// always true, and before the stored policy has been read it is true of all but small calls.
bool takes(kernels::Precision precision, const offload::Likeness& like) noexcept;

/// Makes the call if the policy offloads it, or if there is an explicit split, even one of the CPU alone.
/// Otherwise it answers Fate::stayed. It never falls back on the CPU.
offload::Reply offer(const offload::Call& call) noexcept;

/// Why this thread's last `offer` did not make its call, as a clause.
const char* last_refusal() noexcept;

/// Reads the stored policy now, from that database or, if it is null, from the window's, and follows it from
/// here on. Returns null, or else why there is none, which lasts until this thread's next call. No call is
/// then taken.
const char* use_stored_policy(const char* database) noexcept;

} // namespace splitpoint::front_end
