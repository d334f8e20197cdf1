#pragma once

#include "app/cli/command.hpp"

namespace splitpoint::cli {

/// The flags of a plan, but for those with these keys. The help shows their defaults.
std::vector<Parameter> plan_parameters(const std::vector<std::string>& without = {});

/// `plan`, changed by the flags that were given.
Plan with_flags(Plan plan, const Call& call);

} // namespace splitpoint::cli
