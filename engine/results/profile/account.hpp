#pragma once

#include "engine/core/protocol/operation.hpp"
#include "engine/core/types/profile.hpp"

#include <optional>

/// What a program's profile says, as figures, sentences and tables.
namespace splitpoint::profiles {

/// One way in which a program ran, or would run.
struct Account {
    std::string label; ///< "profiled", "under exec"
    Profile profile;
    /// For each group of calls, why it stayed with the program's own library; empty if it was offloaded.
    /// There are none unless the account is of `exec`.
    std::vector<std::string> reasons;
    double setup_s = 0; ///< Opening and calibrating devices.
    bool is_predicted = false;
};

/// Calls that stayed for one reason.
struct Stayed {
    std::string reason;
    std::int64_t count = 0;
    double seconds = 0;
};

/// The calls that the program itself made of one routine.
struct RoutineTotal {
    std::string name;
    kernels::Precision precision = kernels::Precision::f64;
    std::int64_t count = 0;
    double seconds = 0;
    std::int64_t offloaded = 0;
    std::int64_t offloaded_inside = 0; ///< Calls that the routine made in turn.
    std::vector<Stayed> stayed;        ///< The most seconds first.
};

/// The most seconds first.
std::vector<RoutineTotal> routine_totals(const Account& account);

/// Of the calls that the program itself made.
double call_seconds(const Profile& profile);

/// The factor from the seconds of calls to their part of the wall time: under 1 if they overlapped.
double wall_factor(const Profile& profile);

/// The wall time that is neither in a call nor spent setting up devices.
double outside_seconds(const Account& account);

/// Whether `exec` can offload such calls, given a rule for them.
bool is_taken(const CallGroup& calls);

/// Whether `exec` can offload the LAPACK routine that made these calls, and so them with it.
bool is_inside_taken(const CallGroup& calls);

/// What each call is most like. Nothing unless it is taken, and has a shape with something to compute.
std::optional<offload::Likeness> likeness_of(const CallGroup& calls);

/// The wall time in calls that are taken, those inside other LAPACK routines included.
double taken_seconds(const Profile& profile);

} // namespace splitpoint::profiles
