#pragma once

#include "engine/core/types/run.hpp"

#include <string_view>

namespace splitpoint::formats {

inline constexpr std::string_view profile_headings =
    "run,routine,within,precision,m,n,k,vectors,count,seconds,flops,wall_s";

/// A header and a row for each group of calls.
std::string profile_csv(RunId id, const Profile& profile);

} // namespace splitpoint::formats
