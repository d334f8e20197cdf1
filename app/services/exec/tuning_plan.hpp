#pragma once

#include "app/services/exec/policy.hpp"

namespace splitpoint::exec {

/// What a run of tuning times at each size.
enum class Probe {
    ends,   ///< The CPU alone and the accelerator alone.
    search, ///< The best share of a product.
    alone,  ///< Only the accelerator, for predictions.
};

/// Calls that take longer are sampled once, after the worker's two untimed executions.
inline constexpr double longest_resampled_s = 0.25;

/// The cheapest plan that gives a rule, or a time, at each of the sizes that it has yet to get.
Plan tuning_plan(const Subject& subject, Probe probe, const std::vector<std::string>& devices,
                 double longest_call_s);

} // namespace splitpoint::exec
