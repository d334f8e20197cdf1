#include "engine/results/charts/overview/describe.hpp"

#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/emulated.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/charts/overview/axes.hpp"
#include "engine/results/charts/panels.hpp"
#include "engine/results/charts/parts.hpp"
#include "engine/results/overview/labels.hpp"
#include "engine/results/overview/warnings.hpp"
#include "engine/results/tables/points.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::overview {
namespace {

using plots::Line;
using plots::Marker;

/// Five markers, on solid and dashed lines in turn.
constexpr std::size_t most_marks = 10;

class OverviewChart {
public:
    OverviewChart(const Overview& overview, const ChartRequest& request)
        : overview_(overview), request_(request), parts_(arrange(overview, request.wishes)),
          abscissa_(overview.factors[parts_.x]),
          line_(overview.factors[parts_.x].kind == Trait::Kind::quantity ? Line::solid : Line::none) {
        std::vector<int> shown;
        for (const std::optional<int>& factor : {parts_.colour, parts_.panel}) {
            if (factor) {
                shown.push_back(*factor);
            }
        }
        marked_ = telling_factors(overview, shown, parts_.marks);
        // Emulation and its accuracy are named even where another factor tells the same runs apart.
        for (const int factor : parts_.marks) {
            const std::string& key = overview.factors[factor].key;
            if ((key == "methods" || key == "accuracy") && std::ranges::count(marked_, factor) == 0) {
                marked_.push_back(factor);
            }
        }
        for (const Configuration& configuration : overview.configurations) {
            if (parts_.draws(configuration)) {
                const std::vector<int> mark = levels_of(configuration, marked_);
                lines_[level_of(configuration, parts_.panel)][{level_of(configuration, parts_.colour), mark}]
                    .push_back(&configuration);
                colours_.try_emplace(level_of(configuration, parts_.colour));
                marks_.try_emplace(mark);
            }
        }
        number(colours_);
        number(marks_);
    }

    plots::Chart finish() && {
        std::vector<plots::Chart> panels;
        for (const auto& [level, lines] : lines_) {
            panels.push_back(panel_of(level, lines));
        }
        if (drawn_.empty()) {
            return {.empty =
                        "None of these configurations has such a figure. Their table says what they have."};
        }
        const auto [low, high] = std::ranges::minmax(drawn_);
        plots::Chart whole = heading();
        const plots::Axis y = y_axis(overview_, request_, {low, high}, whole.integers);
        add_legend(whole);
        for (plots::Chart& panel : panels) {
            panel.metric = whole.metric;
            panel.integers = whole.integers;
            panel.x = abscissa_.axis;
            panel.y = y;
        }
        if (parts_.panel) {
            return plots::small_multiples(std::move(whole), std::move(panels));
        }
        whole.x = abscissa_.axis;
        whole.y = y;
        whole.series = std::move(panels.front().series);
        std::ranges::copy(panels.front().legend, std::back_inserter(whole.legend));
        return whole;
    }

private:
    /// By the level of the colour, and those of the mark.
    using Lines = std::map<std::pair<int, std::vector<int>>, std::vector<const Configuration*>>;

    static int level_of(const Configuration& configuration, const std::optional<int>& factor) {
        return factor ? configuration.levels[*factor] : 0;
    }

    template <class Key>
    static void number(std::map<Key, int>& places) {
        for (int next = 0; auto& place : places) {
            place.second = next++;
        }
    }

    [[nodiscard]] std::string phrase_of(const std::vector<int>& factors,
                                        const std::vector<int>& levels) const {
        std::vector<std::string> phrases;
        phrases.reserve(factors.size());
        for (std::size_t index = 0; index < factors.size(); ++index) {
            phrases.push_back(overview_.factors[factors[index]].levels[levels[index]].phrase);
        }
        return joined(phrases);
    }

    [[nodiscard]] plots::Style style_of(int colour, int mark) const {
        return {colour, line_ == Line::solid && mark % 2 == 1 ? Line::dashed : line_,
                plots::nth_marker(marked_.empty() ? colour : mark)};
    }

    [[nodiscard]] plots::Sample sample_of(const Configuration& configuration) const {
        plots::Sample sample{.x = abscissa_.places[configuration.levels[parts_.x]]};
        const Point* point = point_for(configuration, request_.measure);
        if (point == nullptr || !point->timing) {
            return sample;
        }
        const Run& run = *overview_.runs[configuration.run];
        put_figure(sample, configuration, *point, *point->timing, request_.measure);
        sample.point = plots::PointKey{configuration.run, point->id};
        sample.tip =
            fmt::format("Run {}: {}\n{} ({}) at {}\n{}", run.id, words_for(overview_, configuration),
                        format_seconds(point->timing->median_s),
                        format_rate(run.plan, method_that_ran(*point), point->timing->gflops),
                        printable(tables::outcome_text(*point)), printable(configuration.verdict.sentence));
        return sample;
    }

    plots::Chart panel_of(int level, const Lines& lines) {
        plots::Chart panel{.title =
                               parts_.panel ? overview_.factors[*parts_.panel].levels[level].phrase : ""};
        for (const auto& [key, configurations] : lines) {
            plots::Series series{.style = style_of(colours_.at(key.first), marks_.at(key.second))};
            for (const Configuration* configuration : configurations) {
                const plots::Sample& sample = series.samples.emplace_back(sample_of(*configuration));
                if (sample.y) {
                    drawn_.push_back(*sample.y);
                }
                gaps_ += sample.y ? 0 : 1;
                has_intervals_ = has_intervals_ || sample.interval;
                if (plots::is_imported(*overview_.runs[configuration->run])) {
                    series.role = plots::Role::imported;
                    series.style.hollow = true;
                    series.style.line = line_ == Line::none ? line_ : Line::dash_dot;
                    plots::add_key(panel, "imported",
                                   {plots::ink_colour, series.style.line, Marker::circle, true});
                }
            }
            if (line_ == Line::none) {
                spread_out(series, panel.series.size(), lines.size());
            }
            std::ranges::stable_sort(series.samples, {}, &plots::Sample::x);
            panel.series.push_back(std::move(series));
        }
        plots::mark_doubts(panel, overview_.runs);
        return panel;
    }

    [[nodiscard]] plots::Chart heading() const {
        plots::Chart chart = plots::start_chart(overview_.runs, {},
                                                request_.measure == Measure::rate ? plots::Metric::gflops
                                                                                  : plots::Metric::time);
        // What is left out belongs in the title, as a small figure has no room for the subtitle.
        const std::string held = held_words(overview_, parts_);
        chart.title =
            fmt::format("{} against {}{} — {}", measure_names[static_cast<int>(request_.measure)].title,
                        overview_.factors[parts_.x].title, held.empty() ? "" : " (" + held + ")",
                        title_of(overview_.runs));
        chart.subtitle.clear();
        // Times of different sizes lie so far apart that one axis would flatten each.
        chart.separate_y = parts_.panel && overview_.factors[*parts_.panel].key == size_key &&
                           request_.measure != Measure::share && request_.measure != Measure::gain &&
                           request_.measure != Measure::rate;
        const auto doubted =
            std::ranges::count_if(overview_.runs, [](const Run* run) { return !doubts_about(*run).empty(); });
        const char* bars = request_.measure == Measure::share
                               ? "Bars span the shares that cannot be told from the best"
                               : "Medians with 95% intervals";
        for (const std::string& remark :
             {overview_.shared, std::string(has_intervals_ ? bars : ""),
              gaps_ > 0 ? "No figure for " + counted(gaps_, "configuration") : "",
              doubted > 0 ? counted(doubted, "run") + " with warnings or unfinished" : "",
              marks_.size() > most_marks ? std::string("Too many lines to name; hold a setting at one value")
                                         : ""}) {
            if (!remark.empty()) {
                plots::add_remark(chart, remark);
            }
        }
        return chart;
    }

    void add_legend(plots::Chart& chart) const {
        for (const auto& [level, colour] : colours_) {
            if (parts_.colour) {
                chart.legend.push_back(
                    {overview_.factors[*parts_.colour].levels[level].phrase, style_of(colour, 0)});
            }
        }
        for (const auto& [levels, mark] : marks_) {
            if (!marked_.empty() && marks_.size() <= most_marks) {
                chart.legend.push_back({phrase_of(marked_, levels), style_of(plots::ink_colour, mark)});
            }
        }
    }

    const Overview& overview_;
    const ChartRequest& request_;
    Arrangement parts_;
    Abscissa abscissa_;
    Line line_;
    std::vector<int> marked_;    ///< The factors that marks stand for.
    std::map<int, Lines> lines_; ///< By the level of the panel.
    std::map<int, int> colours_;
    std::map<std::vector<int>, int> marks_;
    std::vector<double> drawn_;
    int gaps_ = 0;
    bool has_intervals_ = false;
};

} // namespace

plots::Chart describe(const Overview& overview, const ChartRequest& request) {
    try {
        return OverviewChart(overview, request).finish();
    } catch (const InputError& error) {
        return {.empty = error.what()};
    }
}

} // namespace splitpoint::overview
