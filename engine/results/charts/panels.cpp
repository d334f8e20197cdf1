#include "engine/results/charts/panels.hpp"

#include "engine/results/charts/parts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::plots {
namespace {

/// Values are in base units, so any panel's unit serves all. The largest keeps the numbers short.
void merge_axis(Axis& whole, const Axis& part) {
    if (part.factor < whole.factor) {
        whole.title = part.title;
        whole.factor = part.factor;
    }
    whole.log = whole.log || part.log;
    whole.numbers = whole.numbers || part.numbers;
    if (whole.range && part.range) {
        whole.range =
            Range{std::min(whole.range->low, part.range->low), std::max(whole.range->high, part.range->high)};
    } else {
        whole.range.reset();
    }
    for (const Tick& tick : part.ticks) {
        if (std::ranges::count(whole.ticks, tick.value, &Tick::value) == 0) {
            whole.ticks.insert(std::ranges::upper_bound(whole.ticks, tick.value, {}, &Tick::value), tick);
        }
    }
}

} // namespace

Chart small_multiples(Chart whole, std::vector<Chart> panels) {
    const std::string why_empty = panels.empty() ? "There are no points to draw yet." : panels.front().empty;
    std::erase_if(panels, [](const Chart& panel) { return !panel.empty.empty(); });
    if (panels.empty()) {
        return {.empty = why_empty};
    }
    if (panels.size() > most_panels) {
        add_remark(whole, fmt::format("{} of {} panels are drawn", most_panels, panels.size()));
        panels.resize(most_panels);
    }
    const Chart& first = panels.front();
    whole.metric = first.metric;
    whole.integers = first.integers;
    whole.x = first.x;
    whole.y = first.y;
    whole.colour = first.colour;
    whole.low_is_good = first.low_is_good;
    for (const Chart& panel : panels) {
        merge_axis(whole.x, panel.x);
        merge_axis(whole.y, panel.y);
        if (whole.colour && panel.colour) {
            merge_axis(*whole.colour, *panel.colour);
        }
        for (const LegendEntry& entry : panel.legend) {
            add_key(whole, entry.label, entry.style);
        }
    }
    whole.panels = std::move(panels);
    return whole;
}

std::span<const Chart> panels_of(const Chart& chart) {
    return chart.panels.empty() ? std::span(&chart, 1) : std::span(chart.panels);
}

std::span<Chart> panels_of(Chart& chart) {
    return chart.panels.empty() ? std::span(&chart, 1) : std::span(chart.panels);
}

} // namespace splitpoint::plots
