#pragma once

#include "engine/results/charts/overview/describe.hpp"

/// Where a configuration lies on the overview's chart. Internal to this folder.
namespace splitpoint::overview {

/// The levels of a factor along x: at their numbers if each has one of its own, and otherwise evenly.
struct Abscissa {
    explicit Abscissa(const Factor& factor);

    plots::Axis axis;
    std::vector<double> places; ///< One for each level.
};

/// Puts series side by side around each name on the x axis, so that they do not hide each other.
void spread_out(plots::Series& series, std::size_t index, std::size_t count);

/// The point that the measure is taken from; null if there is none.
const Point* point_for(const Configuration& configuration, Measure measure);

/// Sets y and its interval, or leaves a gap where the configuration has no such figure.
void put_figure(plots::Sample& sample, const Configuration& configuration, const Point& point,
                const Timing& timing, Measure measure);

/// For figures within `range`. With `integers`, rates count integer operations.
plots::Axis y_axis(const Overview& overview, const ChartRequest& request, plots::Range range, bool integers);

} // namespace splitpoint::overview
