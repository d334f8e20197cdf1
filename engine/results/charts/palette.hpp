#pragma once

#include "engine/results/charts/chart.hpp"

/// Colours that people with any common colour blindness can tell apart, on light and on dark.
namespace splitpoint::plots {

/// 0xRRGGBB
using Rgb = std::uint32_t;

/// A position in the palette, which repeats, or ink_colour or alert_colour.
Rgb series_rgb(int colour, bool dark);

/// The colour of a value on the chart's colour axis, by how far along that it lies.
Rgb level_rgb(const Chart& chart, double level);

Rgb box_rgb(const Box& box, const Chart& chart, bool dark, Rgb background);

} // namespace splitpoint::plots
