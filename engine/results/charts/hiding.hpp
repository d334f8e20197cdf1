#pragma once

#include "engine/results/charts/chart.hpp"

#include <set>

namespace splitpoint::plots {

/// The labels of the legend's entries that stand for something that can be hidden.
std::vector<std::string> curve_labels(const Chart& chart);

/// Takes out what these entries of the legend stand for, with the rings, flags and predictions that belong to
/// it. Every entry that is left with nothing is marked as hidden.
void hide_curves(Chart& chart, const std::set<std::string>& labels);

} // namespace splitpoint::plots
