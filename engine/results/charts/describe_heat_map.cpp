#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "engine/results/analysis/verdict.hpp"
#include "engine/results/charts/geometry.hpp"
#include "engine/results/charts/parts.hpp"
#include "engine/results/charts/share_axis.hpp"
#include "engine/results/whatif/predicted_curve.hpp"

#include <algorithm>

namespace splitpoint::plots {
namespace {

/// The static points of one size by share; where a share was measured twice, the faster.
using Row = std::map<double, const Point*>;

/// A search measures each method at shares of its own, so a row of both would be striped. Where a run allows
/// both, this gives the faster one of each size.
std::map<Shape, Method> faster_methods(const Run& run) {
    std::map<Shape, Method> methods;
    if (allows_emulation(run.plan) && allows_native(run.plan)) {
        for (const analysis::Verdict& verdict : analysis::verdicts_of(run)) {
            const auto best =
                std::ranges::find(run.points, verdict.best ? verdict.best->point_id : -1, &Point::id);
            methods[verdict.shape] = best != run.points.end() ? method_that_ran(*best) : Method::native;
        }
    }
    return methods;
}

std::map<Shape, Row> rows_of(const Run& run, const std::map<Shape, Method>& methods) {
    std::map<Shape, Row> rows;
    for (const Point& point : run.points) {
        const auto share = share_of(point);
        if (point.setting.strategy != Strategy::static_split || point.setting.shares.size() < 2 || !share) {
            continue;
        }
        if (const auto shown = methods.find(point.setting.shape);
            shown != methods.end() &&
            (shown->second == Method::emulated) != (point.setting.method == Method::emulated)) {
            continue;
        }
        const Point*& known = rows[point.setting.shape][*share];
        if (known == nullptr || !is_usable(*known) ||
            (is_usable(point) && point.timing->median_s < known->timing->median_s)) {
            known = &point;
        }
    }
    return rows;
}

/// Half the width that a cell may take: unmeasured stretches of a search must stay visibly unmeasured.
double widest_half(const Run& run, const Row& row) {
    if (run.plan.goal == Goal::find) {
        return 1.0 / 64;
    }
    const auto planned = run.hardware && run.plan.shares.empty() ? run.plan.steps : std::ssize(row) - 1;
    return 0.5 / std::max<double>(4, planned);
}

void add_predicted_cells(Chart& chart, const ChartedRun& charted, const Shape& shape, Range y) {
    const Model model{.curve = whatif::predicted_curve(charted.run(), shape)};
    constexpr int cells = 64;
    for (int cell = 0; cell < cells; ++cell) {
        const Range x{unscaled(chart.x, 1.0 * cell / cells), unscaled(chart.x, (cell + 1.0) / cells)};
        const double share = (x.low + x.high) / 2;
        if (const auto value = charted.value(shape, analysis::predict(model, share).value_or(0))) {
            chart.boxes.push_back({x, y, 0, value, Role::predicted,
                                   "Size " + format_shape(shape) + " at " + format_share(share) +
                                       "\nPredicted: " + format_metric(chart, *value)});
        }
    }
}

/// Returns the fastest sample of the row.
std::optional<Sample> add_cells(Chart& chart, const ChartedRun& charted, const Row& row, Range y) {
    const double half = widest_half(charted.run(), row);
    const Point* fastest = nullptr;
    std::optional<Sample> ridge;
    for (auto cell = row.begin(); cell != row.end(); ++cell) {
        const auto& [share, point] = *cell;
        const double place = scaled(chart.x, share);
        Range x{unscaled(chart.x, place - half), unscaled(chart.x, place + half)};
        if (cell != row.begin()) {
            x.low = std::max(x.low, (share + std::prev(cell)->first) / 2);
        }
        if (std::next(cell) != row.end()) {
            x.high = std::min(x.high, (share + std::next(cell)->first) / 2);
        }
        const Sample sample = charted.sample(*point, share);
        if (!sample.y) {
            continue;
        }
        chart.boxes.push_back({x, y, 0, sample.y,
                               point->status == PointStatus::imported ? Role::imported : Role::measured,
                               sample.tip, sample.point});
        if (fastest == nullptr || point->timing->median_s < fastest->timing->median_s) {
            fastest = point;
            ridge = Sample{share, (y.low + y.high) / 2, std::nullopt, sample.tip, sample.point};
        }
    }
    return ridge;
}

/// The ridge goes up the rows and may turn back, so each stretch is a series of its own.
void add_ridge(Chart& chart, const std::optional<Sample>& below, const Sample& here, bool markers) {
    const Style style{alert_colour, Line::solid, markers ? Marker::diamond : Marker::none};
    Series stretch{Role::optimum, style, {here}};
    if (below) {
        stretch.samples.insert(below->x < here.x ? stretch.samples.begin() : stretch.samples.end(), *below);
    }
    chart.series.push_back(std::move(stretch));
    add_key(chart, "fastest", style);
}

void scale_colours(Chart& chart, Scale scale) {
    Range range{1e300, 0};
    for (const Box& box : chart.boxes) {
        if (box.value && box.role != Role::predicted) {
            range = {std::min(range.low, *box.value), std::max(range.high, *box.value)};
        }
    }
    range.high = std::max(range.high, range.low * 1.1);
    Axis axis = metric_axis(chart.metric, scale, range);
    axis.log = axis.log || (scale == Scale::automatic && range.high > 3 * range.low);
    axis.range = range;
    chart.colour = axis;
    chart.low_is_good = chart.metric != Metric::gflops;
}

} // namespace

Chart describe_heat_map(const RunList& runs, const ChartOptions& options, Metric metric) {
    const Run& run = *runs.front();
    const ChartedRun charted(runs, 0, metric);
    const std::map<Shape, Method> methods = faster_methods(run);
    std::map<Shape, Row> rows = rows_of(run, methods);
    // Planned sizes have their rows from the start, so that the map fills without moving.
    for (const Shape& shape : run.plan.sizes) {
        rows.try_emplace(shape);
    }
    std::vector<Shape> sizes;
    sizes.reserve(rows.size());
    for (const auto& [shape, row] : rows) {
        sizes.push_back(shape);
    }
    std::ranges::stable_sort(sizes, {}, volume);

    Chart chart = start_chart(runs, "Size against share", metric);
    sizes = evenly_spread(sizes, 400);
    remark_on_sizes(chart, sizes.size(), rows.size());
    chart.x = share_axis(runs);
    // The cells are cut to suit the axis, so that is chosen first.
    std::vector<std::vector<double>> measured;
    for (const Shape& shape : sizes) {
        std::ranges::transform(rows[shape], std::back_inserter(measured.emplace_back()),
                               [](const auto& cell) { return cell.first; });
    }
    chart.x.stretch = stretch_for(measured, ShareAxis::automatic);
    chart.y = {.title = "Size", .range = Range{-0.5, sizes.size() - 0.5}, .numbers = false};
    std::optional<Sample> below;
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        const Row& row = rows[sizes[index]];
        const Range y{index - 0.5, index + 0.5};
        const bool is_emulated =
            methods.contains(sizes[index]) && methods.at(sizes[index]) == Method::emulated;
        chart.y.ticks.push_back(
            {static_cast<double>(index), format_shape(sizes[index]) + (is_emulated ? ", emulated" : "")});
        // Beside native arithmetic, emulation has no model.
        if (options.predictions && !is_emulated && run.plan.goal == Goal::find) {
            add_predicted_cells(chart, charted, sizes[index], y);
        }
        const std::optional<Sample> ridge = add_cells(chart, charted, row, y);
        if (ridge) {
            add_ridge(chart, below, *ridge, sizes.size() <= 40);
        }
        below = ridge;
    }
    if (chart.series.empty()) {
        return {.empty = "There are no static splits here. Sweep the shares of two devices over several "
                         "sizes to fill the map."};
    }
    Range across{0, 1};
    for (const Box& box : chart.boxes) {
        across = {std::min(across.low, box.x.low), std::max(across.high, box.x.high)};
    }
    chart.x.range = across;
    scale_colours(chart, options.scale);
    if (std::ranges::count(chart.boxes, Role::predicted, &Box::role) > 0) {
        add_remark(chart, "Pale stretches are predicted, not measured");
        // A figure may go without its subtitle.
        add_key(chart, "pale: predicted", {ink_colour, Line::none, Marker::none});
    }
    if (is_imported(run)) {
        add_key(chart, "imported", {ink_colour, Line::none, Marker::circle, true});
    }
    return chart;
}

} // namespace splitpoint::plots
