#pragma once

#include "engine/results/charts/chart.hpp"
#include "engine/results/profile/account.hpp"

#include <span>

namespace splitpoint::plots {

/// Where a program's wall time goes: a row for each routine, with a mark for each account.
Chart describe_profile(std::span<const profiles::Account> accounts);

} // namespace splitpoint::plots
