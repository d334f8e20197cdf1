#include "engine/results/overview/overview.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/sizes.hpp"
#include "engine/results/analysis/trends.hpp"
#include "engine/results/analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::overview {
namespace {

void find_points(Configuration& configuration, const Run& run, const analysis::PointList& points) {
    for (const Point* point : points) {
        if (configuration.verdict.best && point->id == configuration.verdict.best->point_id) {
            configuration.best = point;
        }
        const std::optional<int> device = analysis::sole_device(*point);
        if (device && *device < std::ssize(run.plan.devices) && !is_baseline(point->setting.strategy)) {
            analysis::keep_faster(is_cpu(run.plan.devices[*device]) ? configuration.cpu_alone
                                                                    : configuration.accelerator_alone,
                                  *point);
        }
    }
}

/// A size that was planned and never measured has one too, so that a failed run leaves a visible hole.
void add_configurations(Overview& overview, int position) {
    const Run& run = *overview.runs[position];
    auto sizes = analysis::points_by_size(run.points);
    for (analysis::Verdict& verdict : analysis::verdicts_of(run)) {
        Configuration& added = overview.configurations.emplace_back(
            Configuration{.run = position, .verdict = std::move(verdict)});
        if (!run.annotation.untrusted) {
            find_points(added, run, sizes[added.verdict.shape]);
        }
    }
    const bool has_no_size = run.plan.sizes.empty() && run.points.empty();
    for (const Shape& shape : has_no_size ? std::vector{Shape{}} : run.plan.sizes) {
        if (sizes.try_emplace(shape).second) {
            overview.configurations.push_back(
                {.run = position, .verdict = {.shape = shape, .sentence = "Not measured"}});
        }
    }
}

/// `levels` has one for each configuration. What does not vary may be worth a word in `shared` instead.
void add_factor(Overview& overview, Factor factor, const std::vector<Level>& levels) {
    if (!vary(levels)) {
        const auto is_worth_a_word = [](const Level& level) {
            return !level.text.empty() && !level.is_unremarkable;
        };
        if (!levels.empty() && std::ranges::all_of(levels, is_worth_a_word)) {
            overview.shared = joined({overview.shared, levels.front().phrase});
        }
        return;
    }
    std::map<std::string, int> places;
    for (const Level& level : levels) {
        if (places.try_emplace(level.text).second) {
            factor.levels.push_back(level);
        }
    }
    std::ranges::sort(factor.levels, {}, [](const Level& level) {
        return std::tuple(level.text.empty(), level.order, std::string_view(level.text));
    });
    for (int place = 0; place < std::ssize(factor.levels); ++place) {
        places[factor.levels[place].text] = place;
    }
    for (std::size_t index = 0; index < levels.size(); ++index) {
        overview.configurations[index].levels.push_back(places[levels[index].text]);
    }
    if (Level& last = factor.levels.back(); last.text.empty()) {
        last = {"none", "no stated " + factor.title};
    }
    overview.factors.push_back(std::move(factor));
}

template <class LevelOf>
std::vector<Level> for_each_configuration(const Overview& overview, LevelOf level_of) {
    std::vector<Level> levels;
    levels.reserve(overview.configurations.size());
    for (const Configuration& configuration : overview.configurations) {
        levels.push_back(level_of(configuration));
    }
    return levels;
}

Level size_level(const Configuration& configuration) {
    const Shape& shape = configuration.verdict.shape;
    return shape == Shape{}
               ? Level{}
               : Level{format_shape(shape), "size " + format_shape(shape), analysis::side_of(shape), true};
}

} // namespace

Overview overview_of(RunList runs) {
    Overview overview{.runs = std::move(runs)};
    for (int position = 0; position < std::ssize(overview.runs); ++position) {
        if (const Run& run = *overview.runs[position]; run.plan.goal == Goal::probe) {
            throw InputError(
                fmt::format("run {} holds probes, which have no best share; leave it out", run.id));
        }
        if (const Run& run = *overview.runs[position]; run.profile) {
            throw InputError(
                fmt::format("run {} holds a profile, which has no best share; leave it out", run.id));
        }
        add_configurations(overview, position);
    }
    for (const Trait& trait : traits()) {
        const std::vector<Level> of_runs = levels_in(overview.runs, trait);
        add_factor(
            overview, {trait.key, trait.title, trait.kind},
            for_each_configuration(overview, [&](const Configuration& each) { return of_runs[each.run]; }));
    }
    add_factor(overview, {size_key, "size", Trait::Kind::quantity},
               for_each_configuration(overview, size_level));
    std::map<std::vector<int>, int> seen;
    add_factor(overview, {repeat_key, "repeat", Trait::Kind::circumstance},
               for_each_configuration(overview, [&](const Configuration& each) {
                   const int count = ++seen[each.levels];
                   return Level{std::to_string(count), fmt::format("repeat {}", count),
                                static_cast<double>(count), true, true};
               }));
    std::ranges::sort(overview.configurations, {}, &Configuration::levels);
    return overview;
}

bool settings_vary(const Overview& overview) {
    return std::ranges::any_of(overview.factors, [](const Factor& factor) {
        return factor.kind != Trait::Kind::circumstance && factor.key != size_key;
    });
}

std::optional<analysis::Ratio> gain_of(const Configuration& configuration) {
    if (configuration.best == nullptr || !configuration.verdict.gain) {
        return std::nullopt;
    }
    return analysis::sole_device(*configuration.best) ? analysis::Ratio{1} : configuration.verdict.gain;
}

std::string words_for(const Overview& overview, const Configuration& configuration) {
    std::vector<std::string> phrases(overview.factors.size());
    std::ranges::transform(overview.factors, configuration.levels, phrases.begin(),
                           [](const Factor& factor, int level) {
                               return factor.key == repeat_key ? "" : factor.levels[level].phrase;
                           });
    return joined(phrases);
}

std::string caption_of(const Overview& overview) {
    std::vector<std::string> titles;
    for (const Factor& factor : overview.factors) {
        if (factor.key != repeat_key) {
            titles.push_back(factor.title);
        }
    }
    return counted(overview.runs.size(), "run") +
           (titles.empty() ? "." : ", by " + analysis::listed(titles) + ".") +
           (overview.shared.empty() ? "" : " In common: " + overview.shared + ".");
}

} // namespace splitpoint::overview
