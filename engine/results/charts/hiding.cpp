#include "engine/results/charts/hiding.hpp"

#include "engine/results/charts/panels.hpp"

#include <algorithm>

namespace splitpoint::plots {
namespace {

Style style_of_bar(const Box& box) {
    return {box.colour, Line::none, Marker::square};
}

std::vector<Style> styles_in(const Chart& chart) {
    std::vector<Style> styles;
    const auto add = [&](const Style& style) {
        if (std::ranges::find(styles, style) == styles.end()) {
            styles.push_back(style);
        }
    };
    for (const Chart& panel : panels_of(chart)) {
        for (const Series& series : panel.series) {
            add(series.style);
        }
        for (const Box& box : panel.boxes) {
            if (!box.value) {
                add(style_of_bar(box));
            }
        }
    }
    return styles;
}

/// Those of the drawn styles that a reader of the legend would take an entry's key to mean.
std::vector<Style> styles_meant_by(const Style& key, const Chart& chart, std::vector<Style> drawn) {
    const bool is_own_curve = key.line != Line::none && std::ranges::count(drawn, key) > 0;
    std::erase_if(drawn, [&](const Style& style) {
        if (style == key) {
            return false;
        }
        if (key.colour != ink_colour) {
            const auto fits_better = [&](const LegendEntry& other) {
                return other.style == style || (other.style.colour == style.colour &&
                                                other.style.line == style.line && key.line != style.line);
            };
            return style.colour != key.colour || encloses(style.marker) ||
                   std::ranges::any_of(chart.legend, fits_better);
        }
        if (is_own_curve || style.colour == alert_colour) {
            return true;
        }
        if (key.hollow) {
            return !style.hollow;
        }
        if (key.marker == Marker::none) {
            return style.line != key.line;
        }
        const bool have_lines = key.line != Line::none && style.line != Line::none;
        return style.marker != key.marker || (have_lines && style.line != key.line);
    });
    return drawn;
}

bool has_point_at(const std::vector<Series>& all, const Sample& place) {
    return std::ranges::any_of(all, [&](const Series& series) {
        return !encloses(series.style.marker) &&
               std::ranges::any_of(series.samples, [&](const Sample& sample) {
                   return sample.x == place.x && sample.y == place.y;
               });
    });
}

bool has_curve_for(const std::vector<Series>& all, const Series& prediction) {
    return std::ranges::any_of(all, [&](const Series& series) {
        return series.role != Role::predicted && series.shape && series.shape == prediction.shape &&
               series.style.colour == prediction.style.colour;
    });
}

void take_out(Chart& panel, const std::vector<Style>& styles) {
    const auto is_hidden = [&](const Style& style) { return std::ranges::count(styles, style) > 0; };
    const std::vector<Series> before = panel.series;
    std::erase_if(panel.boxes, [&](const Box& box) { return !box.value && is_hidden(style_of_bar(box)); });
    std::erase_if(panel.series, [&](const Series& series) { return is_hidden(series.style); });
    const std::vector<Series> after = panel.series;
    for (Series& series : panel.series) {
        if (encloses(series.style.marker)) {
            std::erase_if(series.samples, [&](const Sample& mark) {
                return has_point_at(before, mark) && !has_point_at(after, mark);
            });
        } else if (series.role == Role::predicted && has_curve_for(before, series) &&
                   !has_curve_for(after, series)) {
            series.samples.clear();
        }
    }
    std::erase_if(panel.series, [](const Series& series) { return series.samples.empty(); });
}

} // namespace

std::vector<std::string> curve_labels(const Chart& chart) {
    const std::vector<Style> drawn = styles_in(chart);
    std::vector<std::string> labels;
    for (const LegendEntry& entry : chart.legend) {
        if (!styles_meant_by(entry.style, chart, drawn).empty()) {
            labels.push_back(entry.label);
        }
    }
    return labels;
}

void hide_curves(Chart& chart, const std::set<std::string>& labels) {
    if (labels.empty()) {
        return;
    }
    const std::vector<Style> drawn = styles_in(chart);
    std::vector<Style> hidden;
    for (const LegendEntry& entry : chart.legend) {
        if (labels.contains(entry.label)) {
            std::ranges::copy(styles_meant_by(entry.style, chart, drawn), std::back_inserter(hidden));
        }
    }
    for (Chart& panel : panels_of(chart)) {
        take_out(panel, hidden);
    }
    const std::vector<Style> left = styles_in(chart);
    for (LegendEntry& entry : chart.legend) {
        const std::vector<Style> meant = styles_meant_by(entry.style, chart, drawn);
        entry.hidden = !meant.empty() && std::ranges::find_first_of(meant, left) == meant.end();
    }
}

} // namespace splitpoint::plots
