#pragma once

#include "engine/results/charts/geometry.hpp"

#include <map>
#include <set>

namespace splitpoint::plots {

/// An automatic axis is stretched where the measured shares crowd at one end.
enum class ShareAxis { automatic, even, stretched };

/// The ends of an axis in the unit of its labels, with shares in percent. An absent one fits the data.
struct Limits {
    std::optional<double> low;
    std::optional<double> high;

    bool operator==(const Limits&) const = default;
};

/// What the user changes about a chart. An absent text is the chart's own, and an empty one is none.
struct Figure {
    std::optional<std::string> title;
    std::optional<std::string> subtitle;
    std::optional<std::string> x_label;
    std::optional<std::string> y_label;
    Limits x;
    Limits y;
    std::set<std::string> hidden;               ///< Labels of the legend.
    std::map<std::string, std::string> renamed; ///< From such a label to the one to show.
    LegendPlace legend = LegendPlace::automatic;
    ShareAxis share_axis = ShareAxis::automatic;
    bool sixteenths = false;
    bool notes = true;

    bool operator==(const Figure&) const = default;
};

/// The chart as it is to be drawn. Throws InputError for limits that an axis cannot show.
Chart presented(Chart chart, const Figure& figure);

/// The figure with the limits of a zoomed view of the chart.
Figure limited_to(Figure figure, const Chart& chart, const std::optional<Zoom>& zoom);

} // namespace splitpoint::plots
