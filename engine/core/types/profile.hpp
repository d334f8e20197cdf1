#pragma once

#include "engine/core/types/shape.hpp"

#include <string>
#include <vector>

namespace splitpoint {

/// What stands for the workload of a run that holds a profile.
inline constexpr const char* profile_workload = "program";

/// The calls of one BLAS or LAPACK routine at one shape.
struct CallGroup {
    std::string name; ///< With the letter of its precision: "dgesv".
    kernels::Precision precision = kernels::Precision::f64;
    Shape shape;          ///< All 0 for the calls whose shapes were too many to keep.
    bool vectors = false; ///< Eigenvectors or singular vectors were asked for.
    /// The LAPACK routine that made these calls, and whose seconds include theirs. Empty if the program did.
    std::string within;
    std::int64_t count = 0;
    double seconds = 0;
    double flops = 0;

    bool operator==(const CallGroup&) const = default;
};

/// Where a user's program spent its time, in all of its processes.
struct Profile {
    /// It may have come from somebody else's file, so it is never run before the user has seen it.
    std::vector<std::string> command;
    std::string folder;
    int exit_status = 0;
    double wall_s = 0;
    /// The part of the wall time in which a call was running. Calls that overlap add up to more.
    double busy_s = 0;
    std::vector<CallGroup> calls; ///< The most seconds first.

    bool operator==(const Profile&) const = default;
};

} // namespace splitpoint
