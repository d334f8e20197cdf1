#pragma once

#include "engine/types/plan.hpp"

namespace splitpoint {

/// The options that say what a workload computes at a size, as they are typed: "batch 1000, vectors 50000".
/// Empty for a workload that has none. Those of a product are in format_operation alone.
std::string format_parameters(const Plan& plan);

/// Equal for two plans that do the same arithmetic at each size: "C = 1 A' B + 0 C".
std::string format_operation(const Plan& plan);

} // namespace splitpoint
