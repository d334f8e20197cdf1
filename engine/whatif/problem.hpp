#pragma once

#include "engine/types/plan.hpp"

#include <string_view>

namespace splitpoint::whatif {

/// That are predicted or ranked at once.
inline constexpr int most_sizes = 200;

/// Whether the plan option with this key says what is computed, rather than how it is measured.
bool defines_problem(std::string_view key);

/// A valid plan of these sizes that has only those options of `plan`. Throws InputError.
Plan problem_like(const Plan& plan, std::vector<Shape> sizes);

} // namespace splitpoint::whatif
