#pragma once

#include "app/cli/command.hpp"

namespace splitpoint::cli {

/// The flags of a plan, but for those with these keys. The help shows their defaults.
std::vector<Parameter> plan_parameters(const std::vector<std::string>& without = {});

/// `plan`, changed by the flags that were given.
Plan with_flags(Plan plan, const Call& call);

/// PLAN and --preset.
std::vector<Parameter> starting_parameters();

/// The plan that one of those names, or else the default one.
Plan starting_plan(const Call& call);

/// with_flags(), validated.
Plan completed_plan(Plan plan, const Call& call);

std::vector<Parameter> before(std::vector<Parameter> first, const std::vector<Parameter>& rest);

} // namespace splitpoint::cli
