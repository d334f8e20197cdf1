#pragma once

#include "engine/results/profile/account.hpp"
#include "engine/results/tables/table.hpp"

#include <optional>
#include <span>

namespace splitpoint::profiles {

/// A part of the wall time, in each of several accounts.
struct Stretch {
    std::string name;                           ///< A routine, or what else took the time.
    std::vector<std::optional<double>> seconds; ///< Absent where an account has no such part.
    std::optional<RoutineTotal> routine;        ///< From the first account that has it.
    std::string handling;                       ///< From the last account of `exec`.
};

/// The routines by falling time, of which those beyond `most_routines` are one; then setting up devices, and
/// what lies outside the calls. They add up to each account's wall time.
std::vector<Stretch> stretches_of(std::span<const Account> accounts, std::size_t most_routines);

/// A row for each stretch and one for the whole program, with a column of times for each account.
tables::Table routines_table(std::span<const Account> accounts, std::size_t most_routines = 1000);

/// The groups of calls that took longest, and a row for the rest.
tables::Table shapes_table(const Account& account, std::size_t most_rows);

} // namespace splitpoint::profiles
