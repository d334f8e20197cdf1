#pragma once

#include "engine/results/charts/draft.hpp"

namespace splitpoint::plots {

/// figure.py with the chart's data in it, in the units of the axes' labels.
std::string matplotlib_script(const Chart& chart, const Draft& draft);

} // namespace splitpoint::plots
