#pragma once

#include "app/window/compare/compared.hpp"
#include "engine/results/charts/chart.hpp"

namespace splitpoint::comparing {

/// Each run's time over the baseline's: at every share of one size, or else at the optimum of every size.
plots::Chart ratio_chart(const Compared& compared, std::optional<Shape> only_size);

} // namespace splitpoint::comparing
