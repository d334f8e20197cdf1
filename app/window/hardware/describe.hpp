#pragma once

#include "engine/results/charts/describe.hpp"
#include "engine/results/whatif/emulation.hpp"
#include "engine/results/whatif/ranking.hpp"
#include "engine/results/whatif/roofline.hpp"

/// The charts of the Hardware page. One without data has its `empty` set.
namespace splitpoint::hardware {

plots::Chart describe_roofline(const Run& probed, const whatif::Roofline& roofline);

/// The changed machine's curves, native and emulated, beside the stored machine's curve and points.
plots::Chart describe_forecast(const whatif::MeasuredMachine& machine, const whatif::Changes& changes,
                               const whatif::Forecast& stored, const whatif::Forecast& changed,
                               const std::optional<whatif::EmulatedForecast>& emulated);

/// A card's rate against the size, up to twice this one. For an empty machine, which has no split to draw.
plots::Chart describe_card_alone(const whatif::MeasuredMachine& machine, const whatif::Changes& changes,
                                 const Shape& shape);

inline constexpr int most_ranked_in_chart = 16;

plots::Chart describe_ranking(const Plan& problem, const whatif::Ranking& ranking,
                              whatif::Criterion criterion);

} // namespace splitpoint::hardware
