#pragma once

#include "engine/results/charts/chart.hpp"

#include <functional>

namespace splitpoint::plots {

/// In pixels.
struct TextSize {
    double height = 0;
    std::function<double(const std::string&)> width;
};

/// Round numbers in the axis's unit, and as many of its named ticks as have room along `length` pixels. A
/// name that stands among numbers and would touch another goes a line lower, by a line break before it.
std::vector<Tick> ticks_of(const Axis& axis, Range view, double length, bool upright, const TextSize& text);

} // namespace splitpoint::plots
