#pragma once

#include "engine/results/charts/chart.hpp"

#include <functional>

/// Ranges, ticks and hit tests, free of any drawing.
namespace splitpoint::plots {

struct Zoom {
    Range x;
    Range y;

    bool operator==(const Zoom&) const = default;
};

/// Where a value lies along an axis, in units that are even on the page. NaN if the axis has no place for it.
double scaled(const Axis& axis, double value);
double unscaled(const Axis& axis, double place);

/// How far along `range` a value lies on the page, from 0 to 1, and the reverse.
double fraction_of(const Axis& axis, Range range, double value);
double value_at_fraction(const Axis& axis, Range range, double fraction);

/// The ranges that show all of the chart's data, with a margin. The y range fits what the x range shows.
Range fit_x(const Chart& chart);
Range fit_y(const Chart& chart);
/// For one of the chart's panels alone.
Range fit_y(const Chart& chart, const Chart& panel);

/// The chart with only the samples of each size's curve that are within a quarter of its best, or else with
/// the best and its neighbours. Beside a strong GPU, they all lie in the last few percent of the axis.
Chart near_best(const Chart& chart);

/// Whether an axis can show the range, with ticks that can be told apart.
bool is_showable(Range range, bool log);

/// `range` scaled about `centre`; a factor below 1 zooms in. Stays as it is beyond what an axis can show.
Range zoomed(Range range, double centre, double factor, const Axis& axis);

/// `range` moved so that what lay at `from` comes to lie at `to`.
Range panned(Range range, double from, double to, const Axis& axis);

/// Round numbers for a logarithmic axis; empty where the range is so short that even steps read better.
std::vector<double> log_ticks(Range range, int most);

/// On the straight line between the neighbouring samples. Absent outside the series and in its gaps.
std::optional<double> value_at(const Series& series, double x);

struct Pixel {
    double x = 0;
    double y = 0;
};

using ToPixel = std::function<Pixel(double x, double y)>;

struct Hit {
    std::string tip;
    std::optional<PointKey> point;
    std::optional<Pixel> marker; ///< Absent for a box.
};

/// The nearest sample within reach of the mouse, or else the topmost box under it.
std::optional<Hit> hit_at(const Chart& chart, Pixel mouse, const ToPixel& to_pixel);

/// What the cursor reads at one share, for the size whose curve is nearest to the mouse.
struct Reading {
    Shape shape;
    double y = 0;
    bool predicted = false;
    double pixels_away = 0;
};

std::optional<Reading> reading_at(const Chart& chart, double x, double mouse_y, const ToPixel& to_pixel);

} // namespace splitpoint::plots
