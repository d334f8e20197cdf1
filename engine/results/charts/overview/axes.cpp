#include "engine/results/charts/overview/axes.hpp"

#include "engine/core/plan/operation.hpp"
#include "engine/core/types/emulated.hpp"
#include "engine/results/charts/parts.hpp"
#include "engine/results/tables/table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::overview {

using plots::Range;

Abscissa::Abscissa(const Factor& factor)
    : axis{.title = tables::Column{factor.title}.title(), .numbers = false} {
    const std::vector<Level>& levels = factor.levels;
    const bool numbered = factor.kind == Trait::Kind::quantity &&
                          std::ranges::all_of(levels, &Level::is_number) &&
                          std::ranges::adjacent_find(levels, std::equal_to{}, &Level::order) == levels.end();
    for (const Level& level : levels) {
        places.push_back(numbered ? level.order : static_cast<double>(places.size()));
    }
    const double first = places.front();
    const double last = places.back();
    // Values that grow by a factor have their middle one far below the middle of the range.
    axis.log = numbered && places.size() > 2 && last > 3 * first &&
               places[(places.size() - 1) / 2] < first + 0.35 * (last - first);
    if (!numbered) {
        axis.range = Range{first - 0.5, last + 0.5};
    }
    if (factor.key == "slice") {
        axis.title += " (multiprocessors or compute units)";
    }
    constexpr std::size_t most_ticks = 32;
    for (std::size_t level = 0; level < levels.size(); level += 1 + (levels.size() - 1) / most_ticks) {
        axis.ticks.push_back({places[level], levels[level].text});
    }
}

void spread_out(plots::Series& series, std::size_t index, std::size_t count) {
    const double step = std::min(0.08, 0.7 / static_cast<double>(count));
    for (plots::Sample& sample : series.samples) {
        sample.x += step * (static_cast<double>(index) - static_cast<double>(count - 1) / 2);
    }
}

const Point* point_for(const Configuration& configuration, Measure measure) {
    if (measure == Measure::cpu_time) {
        return configuration.cpu_alone;
    }
    return measure == Measure::accelerator_time ? configuration.accelerator_alone : configuration.best;
}

void put_figure(plots::Sample& sample, const Configuration& configuration, const Point& point,
                const Timing& timing, Measure measure) {
    std::optional<Interval> interval;
    if (measure == Measure::share) {
        sample.y = point.setting.shares.size() == 1 ? std::nullopt : share_of(point);
        interval = configuration.verdict.tied;
    } else if (measure == Measure::gain) {
        if (const auto gain = gain_of(configuration)) {
            sample.y = gain->value;
            interval = gain->interval;
        }
    } else if (measure == Measure::rate) {
        sample.y = timing.gflops;
        if (const double work = timing.gflops * timing.median_s; timing.interval_s) {
            interval = Interval{work / timing.interval_s->high, work / timing.interval_s->low};
        }
    } else {
        sample.y = timing.median_s;
        interval = timing.interval_s;
    }
    if (sample.y && interval && interval->low < interval->high) {
        sample.interval = Range{interval->low, interval->high};
    }
}

plots::Axis y_axis(const Overview& overview, const ChartRequest& request, Range range, bool integers) {
    if (request.measure == Measure::share) {
        return plots::share_axis(overview.runs);
    }
    if (request.measure == Measure::gain) {
        return {.title = "Speed relative to the best single device",
                .log = request.scale == plots::Scale::log,
                .suffix = "x"};
    }
    if (request.measure != Measure::rate) {
        return plots::metric_axis(plots::Metric::time, request.scale, range);
    }
    plots::Axis axis = plots::metric_axis(plots::Metric::gflops, request.scale, range);
    const bool saves_arithmetic =
        std::ranges::any_of(overview.configurations, [&](const Configuration& each) {
            return each.best != nullptr &&
                   is_shortcut(overview.runs[each.run]->plan, method_that_ran(*each.best));
        });
    axis.title =
        fmt::format("{} ({})", saves_arithmetic ? "Equivalent rate" : "Rate", integers ? "GOP/s" : "GFLOP/s");
    return axis;
}

} // namespace splitpoint::overview
