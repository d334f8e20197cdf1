#pragma once

#include "app/services/exec/policy.hpp"
#include "app/services/session/session.hpp"

/// Measures what a policy needs: for one profiled program, or for everyday calls.
namespace splitpoint::exec {

inline constexpr double usual_tuning_s = 60;

/// Why tuning could do nothing for the profile, as a clause; or nothing.
std::optional<std::string> why_not_tunable(const Profile& profile);

/// The first of those asked for, or else the first default GPU. Nothing if the hardware has none such.
std::optional<DeviceInfo> tuning_accelerator(const Hardware& hardware, const std::vector<std::string>& asked);

/// Those asked for, or else the CPU and that GPU. Throws InputError if they cannot make a policy.
std::vector<std::string> tuning_devices(const Hardware& hardware, const std::vector<std::string>& asked);

struct TuningOrder {
    Hardware hardware;
    std::vector<std::string> devices; ///< As they were asked for; empty for the default.
    std::optional<Run> profiled;      ///< Absent for a general policy.
    double limit_s = usual_tuning_s;
};

struct Tuning {
    std::vector<RunId> runs;
    std::vector<Subject> unmeasured; ///< For lack of time.
    /// An essential subject is among those. A general policy has more subjects than a minute can take.
    bool ran_out_of_time = false;
    std::string trouble;  ///< What went wrong, as a clause; or empty.
    std::string sentence; ///< What was measured, and what was not.
};

/// Stores a run for each basis and precision, and ends within the limit. Its progress is that of the whole.
/// Throws InputError as tuning_devices does.
Tuning tune(db::Store& store, const TuningOrder& order, SessionOptions options);

} // namespace splitpoint::exec
