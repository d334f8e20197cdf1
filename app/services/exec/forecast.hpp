#pragma once

#include "app/services/exec/policy.hpp"
#include "engine/results/profile/account.hpp"
#include "engine/results/whatif/cards.hpp"

namespace splitpoint::db {
class Store;
}

/// How long a profiled program would take under `exec`.
namespace splitpoint::exec {

struct ProgramForecast {
    std::string card; ///< Empty for this machine as it is.
    /// Absent if nothing can be predicted. The sentence then says why.
    std::optional<profiles::Account> account;
    std::optional<Interval> range_s; ///< Of a data sheet's wall time.
    bool is_best_case = false;       ///< Much of that time is in calls that a data sheet cannot predict.
    std::string sentence;
    std::vector<std::string> assumptions; ///< A sentence each.
    bool wants_tuning = false;            ///< Calls that carry some of the time have not been measured here.
};

struct ProgramOutlook {
    ProgramForecast here;
    std::vector<ProgramForecast> cards; ///< The fastest first, of those that would be used at all.
    std::string ceiling;                ///< A sentence on what no GPU could pass.
};

/// `run` holds the profile. `devices` are as derive_policy takes them.
ProgramOutlook outlook_of(const db::Store& store, const Run& run, const Hardware& hardware,
                          const std::vector<std::string>& devices, const std::vector<whatif::Card>& cards);

/// A row for each card, in their order.
tables::Table cards_table(const Profile& profile, const ProgramOutlook& outlook);

/// The half-octaves of a shape's sides. Calls in one class are predicted and tuned together.
std::array<int, 3> class_of(const Shape& shape);

} // namespace splitpoint::exec
