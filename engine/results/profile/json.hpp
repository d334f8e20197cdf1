#pragma once

#include "engine/core/protocol/json.hpp"
#include "engine/results/profile/account.hpp"

namespace splitpoint::profiles {

/// Adds `wall_s`, `busy_s` and `routines` to an object.
void put_routines(Json& document, const Account& account);

} // namespace splitpoint::profiles
