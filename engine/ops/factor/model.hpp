#pragma once

#include "engine/ops/factor/blocked_problem.hpp"

namespace splitpoint::ops::factor {

/// Traces leading corners of the operands on each of two devices, and simulates the schedule of every share
/// with the costs that the traces show.
Model build_model(BlockedProblem& problem, const Configuration& configuration);

} // namespace splitpoint::ops::factor
