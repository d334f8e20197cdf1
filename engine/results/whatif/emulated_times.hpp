#pragma once

#include "engine/ops/gemm/planner/costs.hpp"
#include "engine/results/whatif/device_times.hpp"

namespace splitpoint::whatif {

/// Simulates a card's schedule for its region.
CardTime simulated(const kernels::Gemm& product, const schedule::Region& region,
                   const ops::gemm::Recipe& recipe, const ops::gemm::Costs& costs);

/// The same for the tiles that the engine would choose to emulate it. Nothing if none fit.
std::optional<CardTime> emulated_time(const SizedWork& sized, const kernels::Gemm& product,
                                      const schedule::Region& region, const CardCost& cost,
                                      ops::gemm::Costs costs);

} // namespace splitpoint::whatif
