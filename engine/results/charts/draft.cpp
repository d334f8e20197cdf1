#include "engine/results/charts/draft.hpp"

#include "engine/core/text/text.hpp"
#include "engine/results/charts/panels.hpp"
#include "engine/results/charts/ticks.hpp"
#include "engine/results/tables/print.hpp"

#include <algorithm>
#include <cmath>

namespace splitpoint::plots {
namespace {

// Of DejaVu Sans, which comes with matplotlib, at 9.75 points. Digits are this wide, and most text is
// narrower.
constexpr double letter_width = 8.3;
constexpr double line_height = 16;

double rough_width(const std::string& text) {
    return letter_width * static_cast<double>(tables::width_of(text));
}

std::string broken_into_lines(const std::string& text, double width) {
    std::vector<std::string> lines(1);
    for (const std::string_view word : split_at(text, " ")) {
        const std::string longer = joined({lines.back(), std::string(word)}, " ");
        if (rough_width(longer) > width) {
            lines.emplace_back(word);
        } else {
            lines.back() = longer;
        }
    }
    return joined(lines, "\n");
}

/// Each goes to the nearest row above or below its point in which it touches no other.
std::vector<Draft::PlacedCaption> placed_captions(const Chart& chart, const Draft::Plot& plot, double width,
                                                  double height) {
    std::vector<Draft::PlacedCaption> placed;
    std::vector<Zoom> taken;
    for (Caption& caption : captions_of(chart, *plot.panel)) {
        const double x = fraction_of(chart.x, plot.view.x, caption.x);
        const double y = fraction_of(chart.y, plot.view.y, caption.y);
        if (!(x >= 0 && x <= 1 && y >= 0 && y <= 1)) {
            continue;
        }
        constexpr double widest = 220;
        const double half_width = std::min(0.5, std::min(widest, rough_width(caption.text)) / width / 2);
        caption.text = broken_into_lines(caption.text, widest);
        const auto lines = static_cast<double>(1 + std::ranges::count(caption.text, '\n'));
        const double half_height = std::min(0.5, (lines * line_height + 6) / height / 2);
        const double across = std::clamp(x, half_width, 1 - half_width);
        Zoom box{{across - half_width, across + half_width}, {}};
        const auto touches = [&box](const Zoom& other) {
            return other.x.low < box.x.high && box.x.low < other.x.high && other.y.low < box.y.high &&
                   box.y.low < other.y.high;
        };
        for (const double away : {2, -2, 4, -4, 6, -6, 8, -8}) {
            box.y = {y + (away - 1) * half_height, y + (away + 1) * half_height};
            if (box.y.low >= 0 && box.y.high <= 1 && std::ranges::none_of(taken, touches)) {
                break;
            }
        }
        taken.push_back(box);
        placed.push_back(
            {caption, across, std::clamp(box.y.low + half_height, half_height, 1 - half_height)});
    }
    return placed;
}

} // namespace

Draft rough_draft(const Chart& chart) {
    const std::span<const Chart> panels = panels_of(chart);
    const auto count = static_cast<int>(panels.size());
    const int columns = std::min(4, static_cast<int>(std::ceil(std::sqrt(count))));
    const int rows = (count + columns - 1) / columns;
    Draft draft{.width = 960,
                .height = std::max(540.0, 120.0 + 180 * rows),
                .dpi = 192,
                .font = "DejaVu Sans",
                .font_size = 9.75,
                .legend = chart.legend.empty() ? LegendPlace::none : LegendPlace::right,
                .columns = columns};
    draft.title = broken_into_lines(chart.title, 0.9 * draft.width);
    draft.subtitle = broken_into_lines(chart.subtitle, 1.05 * draft.width);

    // What the heading, the legend and the axes' labels usually leave.
    const double width = (draft.width - 300) / columns;
    const double height = (draft.height - 140) / rows;
    const TextSize text{line_height, rough_width};
    for (int index = 0; const Chart& panel : panels) {
        const Zoom view{fit_x(chart), chart.separate_y ? fit_y(chart, panel) : fit_y(chart)};
        Draft::Plot plot{.panel = &panel,
                         .view = view,
                         .x_ticks = ticks_of(chart.x, view.x, width, false, text),
                         .y_ticks = ticks_of(chart.y, view.y, height, true, text),
                         .x_labelled = index + columns >= count,
                         .y_labelled = chart.separate_y || index % columns == 0};
        plot.captions = placed_captions(chart, plot, width, height);
        draft.plots.push_back(std::move(plot));
        ++index;
    }
    if (chart.colour && chart.colour->range) {
        draft.colour_ticks = ticks_of(*chart.colour, *chart.colour->range, height * rows, true, text);
    }
    return draft;
}

} // namespace splitpoint::plots
