#include "engine/results/charts/script.hpp"

#include "engine/core/protocol/json.hpp"
#include "engine/results/charts/palette.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace splitpoint::plots {
namespace {

/// A value as Python source.
using Literal = std::string;

/// Python reads a string of JSON as it is.
Literal py_text(const std::string& text) {
    return dump_json(text);
}

Literal py_colour(Rgb colour) {
    return fmt::format("\"#{:06x}\"", colour);
}

Literal py_number(std::optional<double> value, double factor = 1) {
    return value && std::isfinite(*value * factor) ? fmt::format("{:.10g}", *value * factor) : "nan";
}

Literal py_flag(bool on) {
    return on ? "True" : "False";
}

Literal py_range(Range range, double factor) {
    return fmt::format("({}, {})", py_number(range.low, factor), py_number(range.high, factor));
}

/// With a line for each item. Texts hold no real line break, so all that there are can be indented.
Literal py_block(const std::vector<Literal>& items, const char* brackets) {
    Literal block(1, brackets[0]);
    for (const Literal& item : items) {
        for (const char letter : '\n' + item + ',') {
            block.append(1, letter).append(letter == '\n' ? 4 : 0, ' ');
        }
    }
    return block + (items.empty() ? "" : "\n") + brackets[1];
}

/// With as many items on a line as it has room for.
template <class Items, class Write>
Literal py_list(const Items& items, Write write) {
    constexpr std::size_t room = 80;
    std::vector<Literal> lines(1);
    for (const auto& item : items) {
        const Literal literal = write(item);
        if (!lines.back().empty() && lines.back().size() + literal.size() > room) {
            lines.emplace_back();
        }
        lines.back() += (lines.back().empty() ? "" : ", ") + literal;
    }
    return lines.size() == 1 ? "[" + lines.front() + "]" : py_block(lines, "[]");
}

Literal py_dict(std::initializer_list<std::pair<const char*, Literal>> members) {
    std::vector<Literal> items;
    items.reserve(members.size());
    for (const auto& [name, value] : members) {
        items.push_back(fmt::format("\"{}\": {}", name, value));
    }
    return py_block(items, "{}");
}

Literal py_style(const Style& style) {
    constexpr std::array lines{"none", "solid", "dashed", "dash-dot", "dotted", "broad"};
    constexpr std::array markers{"none",  "circle", "square", "diamond", "triangle",
                                 "wedge", "ring",   "cross",  "plus",    "warning"};
    return fmt::format(R"({{"colour": {}, "line": "{}", "marker": "{}", "hollow": {}}})",
                       py_colour(series_rgb(style.colour, false)),
                       lines.at(static_cast<std::size_t>(style.line)),
                       markers.at(static_cast<std::size_t>(style.marker)), py_flag(style.hollow));
}

Literal py_series(const Series& series, const Chart& chart) {
    constexpr std::array roles{"measured", "imported", "predicted", "reference", "optimum", "flag"};
    const auto end = [&](double Range::*which) {
        if (std::ranges::none_of(series.samples,
                                 [](const Sample& each) { return each.interval.has_value(); })) {
            return Literal("None");
        }
        return py_list(series.samples, [&](const Sample& each) {
            return py_number(each.interval ? (*each.interval).*which : NAN, chart.y.factor);
        });
    };
    return py_dict({{"role", py_text(roles.at(static_cast<std::size_t>(series.role)))},
                    {"style", py_style(series.style)},
                    {"x", py_list(series.samples,
                                  [&](const Sample& each) { return py_number(each.x, chart.x.factor); })},
                    {"y", py_list(series.samples,
                                  [&](const Sample& each) { return py_number(each.y, chart.y.factor); })},
                    {"low", end(&Range::low)},
                    {"high", end(&Range::high)}});
}

Literal py_ticks(const std::vector<Tick>& ticks, double factor) {
    return py_list(ticks, [&](const Tick& tick) {
        return fmt::format("({}, {})", py_number(tick.value, factor), py_text(tick.label));
    });
}

/// Plain numbers are left to matplotlib, so that they follow an edited range.
Literal py_axis(const Axis& axis, Range view, const std::vector<Tick>& ticks) {
    const bool is_plain = axis.numbers && axis.ticks.empty() && axis.suffix.empty() && !axis.log;
    return py_dict(
        {{"range", py_range(view, axis.factor)},
         {"log", py_flag(axis.log)},
         {"stretch",
          axis.stretch ? py_range({axis.stretch->end, axis.stretch->finest}, axis.factor) : "None"},
         {"ticks", is_plain ? "None" : py_ticks(ticks, axis.factor)}});
}

Literal py_panel(const Draft::Plot& plot, const Chart& chart) {
    std::vector<Literal> series;
    series.reserve(plot.panel->series.size());
    for (const Series& each : plot.panel->series) {
        series.push_back(py_series(each, chart));
    }
    std::vector<Literal> boxes;
    boxes.reserve(plot.panel->boxes.size());
    for (const Box& box : plot.panel->boxes) {
        boxes.push_back(fmt::format(R"({{"x": {}, "y": {}, "value": {}, "colour": {}, "imported": {}}})",
                                    py_range(box.x, chart.x.factor), py_range(box.y, chart.y.factor),
                                    py_number(box.value, chart.colour ? chart.colour->factor : 1),
                                    py_colour(box_rgb(box, chart, false, 0xffffff)),
                                    py_flag(box.role == Role::imported)));
    }
    const auto rule = [&](const Rule& each) {
        return fmt::format("({}, {})", py_number(each.x, chart.x.factor), py_text(each.label));
    };
    const auto note = [&](const Draft::PlacedCaption& each) {
        return fmt::format(R"({{"text": {}, "point": ({}, {}), "place": ({:.3f}, {:.3f})}})",
                           py_text(each.caption.text), py_number(each.caption.x, chart.x.factor),
                           py_number(each.caption.y, chart.y.factor), each.across, each.up);
    };
    return py_dict({{"title", py_text(chart.panels.empty() ? "" : plot.panel->title)},
                    {"x", py_axis(chart.x, plot.view.x, plot.x_ticks)},
                    {"y", py_axis(chart.y, plot.view.y, plot.y_ticks)},
                    {"numbers", fmt::format("({}, {})", py_flag(plot.x_labelled), py_flag(plot.y_labelled))},
                    {"series", py_block(series, "[]")},
                    {"boxes", py_block(boxes, "[]")},
                    {"rules", py_list(plot.panel->rules, rule)},
                    {"notes", py_list(plot.captions, note)}});
}

Literal py_colours(const Chart& chart, const Draft& draft) {
    if (!chart.colour || !chart.colour->range) {
        return "None";
    }
    const Axis& axis = *chart.colour;
    return py_dict({{"label", py_text(axis.title)},
                    {"range", py_range(*chart.colour->range, axis.factor)},
                    {"log", py_flag(axis.log)},
                    {"map", chart.low_is_good ? R"("viridis_r")" : R"("viridis")"},
                    {"ticks", py_ticks(draft.colour_ticks, axis.factor)}});
}

} // namespace

std::string matplotlib_script(const Chart& chart, const Draft& draft) {
    constexpr std::array places{"automatic", "right", "top", "inside", "none"};
    std::vector<Literal> legend;
    for (const LegendEntry& entry : chart.legend) {
        if (!entry.hidden) {
            legend.push_back(fmt::format("({}, {})", py_text(entry.label), py_style(entry.style)));
        }
    }
    std::vector<Literal> panels;
    panels.reserve(draft.plots.size());
    for (const Draft::Plot& plot : draft.plots) {
        panels.push_back(py_panel(plot, chart));
    }
    const Literal figure =
        py_dict({{"inches", py_range({draft.width, draft.height}, 1 / 96.0)},
                 {"dpi", py_number(draft.dpi)},
                 {"font", py_text(draft.font)},
                 {"font_size", py_number(draft.font_size)},
                 {"title", py_text(draft.title)},
                 {"subtitle", py_text(draft.subtitle)},
                 {"x_label", py_text(chart.x.title)},
                 {"y_label", py_text(chart.y.title)},
                 {"legend_place", py_text(places.at(static_cast<std::size_t>(draft.legend)))},
                 {"legend", py_block(legend, "[]")},
                 {"colours", py_colours(chart, draft)},
                 {"columns", py_number(draft.columns)},
                 {"panels", py_block(panels, "[]")}});
    std::string script =
#include "figure.inc"
        ;
    constexpr std::string_view blank = "FIGURE: Data = {}";
    return script.replace(script.find(blank), blank.size(), "FIGURE: Data = " + figure);
}

} // namespace splitpoint::plots
