#pragma once

#include "app/cli/command.hpp"
#include "engine/core/grid/grid.hpp"

namespace splitpoint::cli {

/// The flags of a plan, but for those with these keys. The help shows their defaults.
std::vector<Parameter> plan_parameters(const std::vector<std::string>& without = {});

/// The same for the commands that make a grid of lists.
std::vector<Parameter> grid_parameters();

/// `grid`, changed by the flags that were given.
Grid grid_with_flags(Grid grid, const Call& call);

/// The same for a command that takes no lists.
Plan with_flags(Plan plan, const Call& call);

/// PLAN and --preset.
std::vector<Parameter> starting_parameters();

/// The plan that one of those names, or else the default one.
Grid starting_grid(const Call& call);

/// grid_with_flags(), validated.
Grid completed_grid(Grid grid, const Call& call);

std::vector<Parameter> before(std::vector<Parameter> first, const std::vector<Parameter>& rest);

/// For a command that takes --methods and --accuracy but makes no plan: the accuracy, if it may emulate.
std::optional<double> emulation_asked(const Call& call);

} // namespace splitpoint::cli
