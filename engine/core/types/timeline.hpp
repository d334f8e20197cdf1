#pragma once

#include <optional>
#include <vector>

namespace splitpoint {

enum class Activity { cpu, upload, compute, download };

/// Seconds count from the start of the traced execution. Spans of one activity may overlap.
struct Span {
    int device = 0; ///< Position in Plan::devices.
    Activity activity = Activity::cpu;
    double start_s = 0;
    double end_s = 0;
    double amount = 0;         ///< Bytes for a transfer, otherwise floating-point operations.
    std::optional<int> moduli; ///< Of a multiplication that was emulated.

    bool operator==(const Span&) const = default;
};

/// One extra execution with timestamps. It is never among a point's samples.
struct Timeline {
    double total_s = 0;
    std::vector<Span> spans;

    bool operator==(const Timeline&) const = default;
};

} // namespace splitpoint
