#pragma once

#include "engine/results/charts/chart.hpp"

#include <map>

/// A note on a point is a line `Point #12: text` among its run's notes. So it is stored, searched, exported
/// and imported with them.
namespace splitpoint::plots {

/// By the point's id.
std::map<int, std::string> point_notes(const std::string& run_notes);

/// The run's notes with this point's replaced, or with it removed if `text` is blank. Other lines stay.
std::string with_point_note(const std::string& run_notes, int point, const std::string& text);

/// Only the lines that are about points.
std::string only_point_notes(const std::string& run_notes);

/// Words beside a place on a chart.
struct Caption {
    std::optional<PointKey> key; ///< Absent for a sample's label.
    double x = 0;
    double y = 0;
    std::string text;
};

/// The notes on the points that one of the chart's panels shows, and then the labels of its samples.
std::vector<Caption> captions_of(const Chart& chart, const Chart& panel);

} // namespace splitpoint::plots
