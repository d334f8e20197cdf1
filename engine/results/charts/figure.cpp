#include "engine/results/charts/figure.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/charts/hiding.hpp"
#include "engine/results/charts/share_axis.hpp"

#include <fmt/core.h>

#include <cmath>

namespace splitpoint::plots {
namespace {

void apply_limits(Axis& axis, const Limits& limits, Range fitting, char name) {
    if (!limits.low && !limits.high) {
        return;
    }
    const Range range{limits.low ? *limits.low / axis.factor : fitting.low,
                      limits.high ? *limits.high / axis.factor : fitting.high};
    if (!(range.low < range.high)) {
        throw InputError(fmt::format("the {} axis would start at {:.5g} and end at {:.5g}; it has to rise",
                                     name, range.low * axis.factor, range.high * axis.factor));
    }
    if (axis.log && range.low <= 0) {
        throw InputError(fmt::format("the {} axis is logarithmic, so it has to start above 0", name));
    }
    if (!is_showable(range, axis.log)) {
        throw InputError(fmt::format("the range of the {} axis is too narrow or too wide to draw", name));
    }
    axis.range = range;
}

void replace_text(std::string& text, const std::optional<std::string>& replacement) {
    if (replacement) {
        text = printable(*replacement);
    }
}

} // namespace

Chart presented(Chart chart, const Figure& figure) {
    // The stretch comes from all curves, so that hiding one does not change the kind of axis.
    choose_stretch(chart, figure.share_axis);
    hide_curves(chart, figure.hidden);
    follow_stretch(chart);
    for (Axis* axis : {&chart.x, &chart.y}) {
        axis->sixteenths = figure.sixteenths && shows_shares(*axis);
    }
    apply_limits(chart.x, figure.x, fit_x(chart), 'x');
    apply_limits(chart.y, figure.y, fit_y(chart), 'y');
    replace_text(chart.title, figure.title);
    replace_text(chart.subtitle, figure.subtitle);
    replace_text(chart.x.title, figure.x_label);
    replace_text(chart.y.title, figure.y_label);
    for (LegendEntry& entry : chart.legend) {
        if (const auto found = figure.renamed.find(entry.label); found != figure.renamed.end()) {
            entry.label = printable(found->second);
        }
    }
    if (figure.legend != LegendPlace::automatic) {
        chart.legend_place = figure.legend;
    }
    if (!figure.notes) {
        chart.notes.clear();
    }
    return chart;
}

Figure limited_to(Figure figure, const Chart& chart, const std::optional<Zoom>& zoom) {
    const auto limits = [](const Axis& axis, Range range) {
        // Twice as wide as need be, so that rounding cannot make it too narrow.
        return is_showable({range.low, (range.low + range.high) / 2}, axis.log)
                   ? Limits{range.low * axis.factor, range.high * axis.factor}
                   : Limits();
    };
    if (zoom) {
        figure.x = limits(chart.x, zoom->x);
        figure.y = chart.separate_y ? Limits() : limits(chart.y, zoom->y);
    }
    return figure;
}

} // namespace splitpoint::plots
