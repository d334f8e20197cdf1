#pragma once

#include "engine/core/types/run.hpp"
#include "engine/results/charts/chart.hpp"

namespace splitpoint::plots {

enum class View {
    shares,     ///< One curve for each size, against the share.
    chunks,     ///< Dynamic points against their chunk count, beside the best static split.
    heat_map,   ///< Size against share, with the optimum as a ridge.
    sizes,      ///< Each device alone and the best split against the size, with crossover and cliffs.
    best_share, ///< The best share against the size.
    timeline,   ///< What each device did during one point.
    reuse,      ///< Products that share one uploaded operand.
    blocks,     ///< The best share of each block size, for each size and method.
    tradeoff,   ///< Time against error, for emulation and for each precision.
};

/// For flags, in the order of View and of Metric.
inline constexpr const char* view_names =
    "shares, chunks, heat-map, sizes, best-share, timeline, reuse, blocks, tradeoff";
inline constexpr const char* metric_names = "time, gflops, relative";

enum class Scale { automatic, linear, log };

struct ChartOptions {
    std::optional<View> view;       ///< Absent: default_view.
    std::optional<Metric> metric;   ///< Absent: default_metric.
    Scale scale = Scale::automatic; ///< Of the metric's axis.
    std::optional<Shape> only_size; ///< For the views that have a curve for each size.
    std::optional<int> point;       ///< The timeline's point. Absent: the best of the largest size.
    bool predictions = true;

    bool operator==(const ChartOptions&) const = default;
};

/// Runs to overlay, which may list their devices in any order. The heat map, the timeline, reuse and the
/// tradeoff show the first alone.
using RunList = std::vector<const Run*>;

/// The view that says most about these runs: shares where they vary and every run has some, otherwise chunks
/// or sizes.
View default_view(const RunList& runs);

Metric default_metric(View view);

/// A view without data gives a chart whose `empty` is set.
Chart describe(const RunList& as_listed, const ChartOptions& options = {});

} // namespace splitpoint::plots
