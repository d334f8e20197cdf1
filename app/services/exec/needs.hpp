#pragma once

#include "app/services/exec/policy.hpp"

/// What tuning would measure if it had all the time.
namespace splitpoint::exec {

struct WantedSize {
    Shape size;
    double cpu_s = 0; ///< About what the CPU takes for it.
    double waste = 1; ///< The greatest of the calls that it stands for.
};

struct Need {
    Subject subject;
    std::vector<WantedSize> sizes; ///< The weightiest first.
    /// It is for any program, so that smaller sizes are wanted too, and the size itself is of no account.
    bool is_general = false;
    bool is_essential = true; ///< Otherwise it gets only the time that is left over.
};

/// The few sizes that carry a program's time. The weightiest come first, of those that `known` has not
/// measured and then of the rest. Beyond one for each subject there are only as many as `limit_s` can take.
std::vector<Need> program_needs(const Profile& profile, double limit_s, const Policy& known = {});

/// Everyday calls. Those that `known` has measured well come last, so that tuning again goes on where it
/// ended.
std::vector<Need> general_needs(const Hardware& hardware, const DeviceInfo& accelerator, const Policy& known);

/// The accelerator's time for a product at its peak, over about the CPU's. Nothing if it reports no peak.
std::optional<double> peak_ratio(const Hardware& hardware, const DeviceInfo& accelerator,
                                 Precision precision);

} // namespace splitpoint::exec
