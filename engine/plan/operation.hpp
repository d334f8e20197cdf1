#pragma once

#include "engine/types/plan.hpp"

#include <string_view>

namespace splitpoint {

/// The options that say what a workload computes at a size, as they are typed: "batch 1000, vectors 50000".
/// Empty for a workload that has none. Those of a product are in format_operation alone.
std::string format_parameters(const Plan& plan);

/// Equal for two plans that do the same arithmetic at each size: "C = 1 A' B + 0 C".
std::string format_operation(const Plan& plan);

/// Whether its operations are no floating-point ones.
bool counts_integers(Precision precision);

/// As format_gflops, but `GOP/s` for integers.
std::string format_rate(Precision precision, double gflops);

/// Likewise, and `equiv.` for a method that does less arithmetic than its rate counts.
std::string format_rate(const Plan& plan, std::string_view method, double gflops);

} // namespace splitpoint
