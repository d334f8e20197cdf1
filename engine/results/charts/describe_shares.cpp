#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "engine/results/analysis/sizes.hpp"
#include "engine/results/charts/parts.hpp"
#include "engine/results/whatif/predicted_curve.hpp"

#include "engine/core/plan/baselines.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::plots {
namespace {

/// Draws runs against the share. Strategies that have no share to choose stand in columns beyond 100%.
class ShareChart {
public:
    ShareChart(const RunList& runs, const ChartOptions& options, Metric metric)
        : runs_(runs), options_(options), chart_(start_chart(runs, "Split of the work", metric)),
          variety_(variety_of(runs)) {
        sizes_ = sizes_to_draw(chart_, runs, has_share, options, overlays() ? 5 : 8);
    }

    Chart finish() && {
        if (sizes_.empty()) {
            return {.empty = "No point here has a share. The Sizes view shows runs without shares."};
        }
        chart_.x = share_axis(runs_);
        place_columns();
        list_variants();
        name_colours();
        for (int position = 0; position < std::ssize(runs_); ++position) {
            add_run(ChartedRun(runs_, position, chart_.metric));
        }
        mark_doubts(chart_, runs_);
        Range range = drawn_range(chart_);
        if (std::ranges::any_of(runs_, [](const Run* run) { return run->plan.goal == Goal::find; })) {
            // The unit is to suit a search's points, not its prediction for the slower device alone.
            range.high = std::min(range.high, 30 * range.low);
        }
        chart_.y = metric_axis(chart_.metric, options_.scale, range);
        return std::move(chart_);
    }

private:
    bool overlays() const { return runs_.size() > 1; }

    void place_columns() {
        double x = 1;
        for (const Strategy strategy : all_values<Strategy>()) {
            const auto has = [&](const Run* run) {
                return std::ranges::any_of(
                    run->points, [&](const Point& point) { return point.setting.strategy == strategy; });
            };
            if (strategy != Strategy::static_split && std::ranges::any_of(runs_, has)) {
                x += 0.14;
                columns_[strategy] = x;
                chart_.x.ticks.push_back({x, std::string(name_of(strategy))});
            }
        }
        chart_.x.range = Range{-0.03, x + (columns_.empty() ? 0.03 : 0.06)};
    }

    /// Methods and block sizes have colours where there is one size, and otherwise markers while those last.
    void list_variants() {
        for (const Run* run : runs_) {
            for (const Point& point : run->points) {
                const std::string label = variety_.label(analysis::curve_key(point.setting));
                if (!label.empty() && std::ranges::count(variants_, label) == 0) {
                    variants_.push_back(label);
                }
            }
        }
        fastest_variant_only_ = variants_.size() > (overlays() ? 0 : (sizes_.size() == 1 ? 8 : 5));
        if (fastest_variant_only_) {
            add_remark(chart_, "Each size is drawn with its " + fastest_of(variety_));
        }
    }

    bool colours_variants() const {
        return !variants_.empty() && !fastest_variant_only_ && sizes_.size() == 1;
    }

    /// Nothing for a variant that is left out.
    std::optional<Series> series_for(const ChartedRun& charted, const analysis::CurveKey& key,
                                     Series series) {
        const std::string label = variety_.label(key);
        const auto index = std::ranges::find(variants_, label) - variants_.begin();
        if (index == std::ssize(variants_)) {
            series.style.colour = colours_variants() ? ink_colour : series.style.colour;
            return series;
        }
        if (fastest_variant_only_) {
            const Point* best = charted.best(key.shape);
            const bool won =
                best != nullptr && best->setting.method == key.method && best->setting.block == key.block;
            return won ? std::optional(series) : std::nullopt;
        }
        series.style.marker = nth_marker(index);
        series.style.colour = colours_variants() ? static_cast<int>(index) : series.style.colour;
        add_key(chart_, printable(label),
                colours_variants() ? series.style : Style{ink_colour, Line::none, series.style.marker});
        return series;
    }

    /// One run has a colour for each size. Several have one each, and their markers tell the sizes apart.
    Series blank_series(int position, std::size_t size) const {
        return series_of(*runs_[position], overlays() ? position : static_cast<int>(size), nth_marker(size));
    }

    void name_colours() {
        for (int position = 0; overlays() && position < std::ssize(runs_); ++position) {
            const std::vector<Shape> own = sizes_with({runs_[position]}, has_share);
            const bool is_drawn = std::ranges::find_first_of(own, sizes_) != own.end();
            const char* why_not = own.empty() ? " (no shares)" : " (other sizes)";
            chart_.legend.push_back(
                {run_title(runs_, position) + (is_drawn ? "" : why_not), blank_series(position, 0).style});
        }
        if (colours_variants()) {
            add_remark(chart_, "Size " + format_shape(sizes_.front()));
            return;
        }
        for (std::size_t size = 0; size < sizes_.size(); ++size) {
            Style style =
                overlays() ? Style{ink_colour, Line::none, nth_marker(size)} : blank_series(0, size).style;
            style.marker = variants_.empty() || fastest_variant_only_ ? style.marker : Marker::none;
            add_key(chart_, "size " + format_shape(sizes_[size]), style);
        }
    }

    void add_run(const ChartedRun& charted) {
        const std::vector<analysis::Curve> curves = analysis::curves_of(charted.run().points);
        for (std::size_t size = 0; size < sizes_.size(); ++size) {
            const Series blank = blank_series(charted.position(), size);
            add_prediction(charted, sizes_[size], blank);
            for (const analysis::Curve& curve : curves) {
                if (curve.key.shape == sizes_[size]) {
                    if (const auto series = series_for(charted, curve.key, blank)) {
                        add_curve(charted, curve, *series);
                    }
                }
            }
            const Point* best = charted.best(sizes_[size]);
            if (const auto x = best != nullptr ? place_of(*best) : std::nullopt) {
                mark_optimum(chart_, charted.sample(*best, *x),
                             colours_variants() ? ink_colour : blank.style.colour);
            }
        }
    }

    std::optional<double> place_of(const Point& point) const {
        const auto column = columns_.find(point.setting.strategy);
        return column == columns_.end() ? share_of(point) : column->second;
    }

    void add_curve(const ChartedRun& charted, const analysis::Curve& curve, Series series) {
        std::vector<const Point*> points = analysis::without_superseded(curve.points);
        if (curve.key.strategy != Strategy::static_split) {
            const Point* fastest = analysis::fastest_point(curve);
            points = {fastest != nullptr ? fastest : points.front()};
            series.role = is_baseline(curve.key.strategy) ? Role::reference : series.role;
            series.style.line = Line::none;
        } else {
            series.shape = curve.key.shape;
        }
        // With three devices, points that are neighbours on this axis need not be alike.
        if (charted.run().plan.devices.size() > 2 && !charted.run().plan.shares.empty()) {
            series.style.line = Line::none;
        }
        if (curve.key.order == LaunchOrder::reversed) {
            series.style.line = series.style.line == Line::none ? Line::none : Line::dashed;
            series.style.marker = Marker::cross;
            add_key(chart_, "reversed launch", {ink_colour, Line::dashed, Marker::cross});
        }
        if (series.role == Role::imported) {
            add_key(chart_, "imported", {ink_colour, Line::dash_dot, Marker::circle, true});
        }
        for (const Point* point : points) {
            if (const auto x = place_of(*point)) {
                series.samples.push_back(charted.sample(*point, *x));
            }
        }
        // A search leaves wide stretches unmeasured, where a straight line would claim too much.
        if (charted.run().plan.goal == Goal::find) {
            series.style.line = Line::none;
        }
        chart_.series.push_back(std::move(series));
    }

    void add_prediction(const ChartedRun& charted, const Shape& shape, const Series& blank) {
        const Run& run = charted.run();
        const Study* study = analysis::study_of(run, shape);
        const bool wanted = options_.predictions && (!overlays() || run.plan.goal == Goal::find);
        if (!wanted || study == nullptr || !study->model) {
            return;
        }
        // The model is of one method and block size, and would mislead beside another.
        const auto modelled = std::ranges::find_if(run.points, [&](const Point& point) {
            return point.setting.shape == shape && analysis::is_modelled(run.plan, point.setting);
        });
        const analysis::CurveKey key =
            modelled == run.points.end() ? analysis::CurveKey{shape} : analysis::curve_key(modelled->setting);
        const std::optional<Series> measured = series_for(charted, key, blank);
        if (!measured) {
            return;
        }
        Series series{Role::predicted, {measured->style.colour, Line::dotted, Marker::none}, {}, shape};
        for (const Prediction& prediction : whatif::predicted_curve(run, shape)) {
            series.samples.push_back({.x = prediction.share, .y = charted.value(shape, prediction.seconds)});
        }
        chart_.series.push_back(std::move(series));
        const std::string variant = printable(variety_.label(key));
        add_key(chart_, variant.empty() ? "predicted" : "predicted " + variant,
                {ink_colour, Line::dotted, Marker::none});
    }

    const RunList& runs_;
    const ChartOptions& options_;
    Chart chart_;
    analysis::Variety variety_;
    std::vector<Shape> sizes_;
    std::map<Strategy, double> columns_;
    std::vector<std::string> variants_; ///< Empty unless there are several.
    bool fastest_variant_only_ = false;
};

} // namespace

Chart describe_shares(const RunList& runs, const ChartOptions& options, Metric metric) {
    Chart chart = ShareChart(runs, options, metric).finish();
    if (runs.size() == 1 && options.predictions && chart.empty.empty()) {
        const Run& run = *runs.front();
        if (const auto error = options.only_size ? analysis::model_error(run, *options.only_size)
                                                 : analysis::model_error(run)) {
            add_remark(chart,
                       fmt::format("As calibrated before the points, the model's median error was {:.1f}%",
                                   *error * 100));
        }
    }
    return chart;
}

} // namespace splitpoint::plots
