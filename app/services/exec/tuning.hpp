#pragma once

#include "app/services/session/session.hpp"

/// Measures just what a profiled program needs for its policy.
namespace splitpoint::exec {

inline constexpr double usual_tuning_s = 60;

/// Why tuning could do nothing for the profile, as a clause; or nothing.
std::optional<std::string> why_not_tunable(const Profile& profile);

/// Those asked for, or else the CPU and the default GPUs. Throws InputError if they cannot make a policy.
std::vector<std::string> tuning_devices(const Hardware& hardware, const std::vector<std::string>& asked);

/// A search for each workload and precision, of the few shapes that carry the time. The weightiest come
/// first. A shape that would take too long is scaled down, as its rule covers larger ones.
std::vector<Plan> tuning_plans(const Run& profiled, const std::vector<std::string>& devices, double limit_s);

struct Tuning {
    std::vector<RunId> runs;
    bool ran_out_of_time = false;
    std::string trouble; ///< Why it ended early otherwise.
};

/// Measures the plans in turn, and stops after `limit_s`. Sizes that were finished by then count.
Tuning tune(db::Store& store, const std::vector<Plan>& plans, double limit_s, SessionOptions options);

/// What was measured, and what cut it short.
std::string tuning_text(const Tuning& tuning);

} // namespace splitpoint::exec
