#pragma once

#include "engine/core/types/shape.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// A chart as plain data: what is drawn, not how. All text is plain text.
namespace splitpoint::plots {

/// The point that a mark on a chart stands for.
struct PointKey {
    int run = 0; ///< Position among the charted runs.
    int id = 0;

    bool operator==(const PointKey&) const = default;
};

struct Range {
    double low = 0;
    double high = 0;

    bool operator==(const Range&) const = default;
};

struct Tick {
    double value = 0;
    std::string label;
};

/// Spreads out the shares near one end of an axis: their distance from that end runs logarithmically.
struct Stretch {
    double end = 1;       ///< 0 or 1.
    double finest = 1e-3; ///< Nearer to the end than this, the axis is even again.

    bool operator==(const Stretch&) const = default;
};

struct Axis {
    std::string title; ///< With the unit.
    bool log = false;
    double factor = 1;  ///< Labels show values times this, so a change of unit does not move a zoomed view.
    std::string suffix; ///< After each number, such as "%".
    std::optional<Range> range;    ///< Absent: fit the data.
    std::optional<Range> numbered; ///< Numbers are put only within this part.
    bool numbers = true;           ///< False leaves only the named ticks.
    std::vector<Tick> ticks;       ///< Named places.
    std::optional<Stretch> stretch;
    bool sixteenths = false; ///< Shares are labelled 12/16 in place of 75%.
};

enum class Line { none, solid, dashed, dash_dot, dotted, broad };
enum class Marker { none, circle, square, diamond, triangle, wedge, ring, cross, plus, warning };

/// Whether the marker goes around another one.
constexpr bool encloses(Marker marker) {
    return marker == Marker::ring || marker == Marker::warning;
}

/// Positions in the colour-blind-safe palette count from 0. These two stand outside it.
constexpr int ink_colour = -1;
constexpr int alert_colour = -2;

struct Style {
    int colour = ink_colour;
    Line line = Line::solid;
    Marker marker = Marker::circle;
    bool hollow = false;

    bool operator==(const Style&) const = default;
};

struct Sample {
    double x = 0;
    std::optional<double> y; ///< Absent: a gap in the line.
    std::optional<Range> interval;
    std::string tip; ///< The hover read-out.
    std::optional<PointKey> point;
    std::string label; ///< Written beside it.
};

enum class Role {
    measured,
    imported,
    predicted,
    reference, ///< A baseline, or a level to compare with.
    optimum,
    flag, ///< Marks doubtful points and cliffs.
};

struct Series {
    Role role = Role::measured;
    Style style;
    std::vector<Sample> samples; ///< By rising x.
    std::optional<Shape> shape;  ///< Set where the series is one size against the share.
};

/// A heat-map cell, or a bar of a timeline.
struct Box {
    Range x;
    Range y;
    int colour = 0;
    std::optional<double> value; ///< Coloured by the chart's colour axis, in place of `colour`.
    Role role = Role::measured;
    std::string tip;
    std::optional<PointKey> point;
};

/// A labelled vertical line.
struct Rule {
    double x = 0;
    std::string label;
};

/// It stands for the series that are drawn in its style. One with a colour also stands for the other series
/// of that colour, and one in ink for all that have its line and marker.
struct LegendEntry {
    std::string label;
    Style style;
    bool hidden = false; ///< Its series are left out, and it is drawn faint.
};

enum class LegendPlace { automatic, right, top, inside, none };

/// What the user wrote about a point.
struct Note {
    PointKey point;
    std::string text;

    bool operator==(const Note&) const = default;
};

enum class Metric { time, gflops, relative };

struct Chart {
    std::string title;
    std::string subtitle;
    Metric metric = Metric::time;
    bool integers = false; ///< Its rates count integer operations.
    Axis x;
    Axis y;
    std::optional<Axis> colour; ///< The scale of Box::value, with its range.
    bool low_is_good = true;    ///< On the colour axis, where good is bright.
    std::vector<Series> series;
    std::vector<Box> boxes;
    std::vector<Rule> rules;
    std::vector<LegendEntry> legend;
    std::string empty; ///< If set, there is nothing to draw, and this says what would give the view its data.
    LegendPlace legend_place = LegendPlace::automatic;
    std::vector<std::int64_t> runs; ///< The ids of the runs that PointKey::run counts.
    std::vector<Note> notes;
    /// Small multiples, as panels.hpp makes them. They are drawn in place of this chart's own series, on its
    /// axes and under its legend. Of a panel, only the title, series, boxes and rules count.
    std::vector<Chart> panels;
    bool separate_y = false; ///< Each panel fits the y axis to its own data.
};

/// `1.72 ms`, `530 GFLOP/s`, `1.25x the best time`
std::string format_metric(const Chart& chart, double value);

} // namespace splitpoint::plots
