#pragma once

#include "engine/results/charts/chart.hpp"

#include <span>

/// Small multiples: several charts as the panels of one. The result is an ordinary Chart, which ChartWidget,
/// export_chart and paint_chart take like any other.
namespace splitpoint::plots {

constexpr std::size_t most_panels = 24;

/// `whole` brings the title and subtitle, and says whether the panels have a `separate_y`. Each of `panels`
/// is a complete chart of the same two quantities, whose title becomes its caption. Their axes, units and
/// legends are merged, so a label must have the same style in all of them, and a PointKey the same meaning.
/// Empty panels are left out, and so are those beyond most_panels, with a remark.
Chart small_multiples(Chart whole, std::vector<Chart> panels);

/// The charts that hold the data: the panels, or else the chart itself.
std::span<const Chart> panels_of(const Chart& chart);
std::span<Chart> panels_of(Chart& chart);

} // namespace splitpoint::plots
