#pragma once

#include "engine/results/analysis/curves.hpp"
#include "engine/results/charts/describe.hpp"

#include <map>

/// What the descriptions of the views have in common.
namespace splitpoint::plots {

/// A run as one of those on a chart.
class ChartedRun {
public:
    ChartedRun(const RunList& runs, int position, Metric metric);

    const Run& run() const { return *run_; }
    int position() const { return position_; }

    /// A time at this size, in the chart's metric. Absent where the size has no best time to relate it to.
    std::optional<double> value(const Shape& shape, double seconds) const;

    /// With its interval and read-out; a gap if the point is unusable.
    Sample sample(const Point& point, double x) const;

    /// The fastest usable point that is no baseline; null if the size has none.
    const Point* best(const Shape& shape) const;

private:
    const Run* run_;
    int position_;
    Metric metric_;
    std::string tip_heading_;
    std::map<Shape, const Point*> best_;
};

std::string run_title(const Run& run);
/// With its number, where another of the runs has the same name.
std::string run_title(const RunList& runs, int position);
bool is_imported(const Run& run);

/// Solid with filled markers when measured, and dash-dotted with hollow ones when imported.
Series series_of(const Run& run, int colour, Marker marker = Marker::circle);
Marker nth_marker(std::size_t index);

/// A chart with its title, a subtitle that says what was measured on what, and the notes on the runs' points.
Chart start_chart(const RunList& runs, const std::string& subject, Metric metric);
void add_remark(Chart& chart, const std::string& remark);

/// Adds a legend entry unless there is one of that label.
void add_key(Chart& chart, const std::string& label, const Style& style);

/// Rings a sample as the optimum.
void mark_optimum(Chart& chart, Sample sample, int colour);

/// Marks the drawn points that carry labels, and counts the gaps in a remark.
void mark_doubts(Chart& chart, const RunList& runs);

analysis::Variety variety_of(const RunList& runs);
/// "fastest method", "fastest method and block size"
std::string fastest_of(const analysis::Variety& variety);

/// Whether the Shares view has a place for the point.
bool has_share(const Point& point);

/// It names the second device only if that is the same in all runs that have one.
Axis share_axis(const RunList& runs);
Axis time_axis(const std::string& title, double longest_s);
/// For values within `range`.
Axis metric_axis(Metric metric, Scale scale, Range range);
/// The range of the y values that a chart draws.
Range drawn_range(const Chart& chart);

std::vector<Shape> evenly_spread(const std::vector<Shape>& sizes, std::size_t most);
/// Says so if some are left out.
void remark_on_sizes(Chart& chart, std::size_t drawn, std::size_t all);

/// At most `most` of the sizes of the points that `wanted` accepts, evenly spread, with a remark if some are
/// left out. Sizes that several runs have go first, but every run keeps one, even beyond `most`.
std::vector<Shape> sizes_to_draw(Chart& chart, const RunList& runs, bool (*wanted)(const Point&),
                                 const ChartOptions& options, std::size_t most);

/// The distinct sizes of the points that `wanted` accepts, by rising work.
std::vector<Shape> sizes_with(const RunList& runs, bool (*wanted)(const Point&));

/// Likewise their methods, in the order in which they were measured.
std::vector<Method> methods_with(const RunList& runs, bool (*wanted)(const Point&));

Chart describe_shares(const RunList& runs, const ChartOptions& options, Metric metric);
Chart describe_chunks(const RunList& runs, const ChartOptions& options, Metric metric);
Chart describe_blocks(const RunList& runs, const ChartOptions& options, Metric metric);
Chart describe_heat_map(const RunList& runs, const ChartOptions& options, Metric metric);
Chart describe_sizes(const RunList& runs, const ChartOptions& options, Metric metric);
Chart describe_best_share(const RunList& runs);
Chart describe_timeline(const Run& run, const ChartOptions& options);
Chart describe_reuse(const Run& run, const ChartOptions& options);
Chart describe_tradeoff(const Run& run, const ChartOptions& options);

} // namespace splitpoint::plots
