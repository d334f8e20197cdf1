#include "engine/results/overview/labels.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/wording.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

namespace splitpoint::overview {
namespace {

Level planned_sizes(const Run& run) {
    const std::vector<Shape>& sizes = run.plan.sizes;
    if (sizes.empty()) {
        return {};
    }
    const auto [least, most] = std::ranges::minmax(sizes, {}, volume);
    const std::string text = sizes.size() == 1 ? "size " + format_shape(least)
                                               : "sizes " + format_shape(least) + " to " + format_shape(most);
    return {text, text};
}

std::size_t count_distinct(const std::vector<std::string>& texts) {
    return std::set<std::string_view>(texts.begin(), texts.end()).size();
}

std::string own_name(const Run& run) {
    return printable(run.annotation.name.empty() ? run.source : run.annotation.name);
}

} // namespace

std::vector<std::string> differences_of(const RunList& runs) {
    std::vector<std::string> words(runs.size());
    const auto add = [&](const Trait& trait) {
        std::vector<Level> levels = levels_in(runs, trait);
        if (!vary(levels)) {
            return;
        }
        for (std::size_t run = 0; trait.key == "accuracy" && run < runs.size(); ++run) {
            if (!allows_emulation(runs[run]->plan)) {
                levels[run].phrase.clear(); // Its method says that already.
            }
        }
        std::vector<std::string> longer(words.size());
        std::ranges::transform(words, levels, longer.begin(),
                               [](const std::string& sofar, const Level& level) {
                                   return joined({sofar, level.phrase});
                               });
        if (trait.kind != Trait::Kind::circumstance || count_distinct(longer) > count_distinct(words)) {
            words = std::move(longer);
        }
    };
    std::ranges::for_each(traits(), add);
    add({.kind = Trait::Kind::circumstance, .level_in = planned_sizes});
    return words;
}

std::vector<std::string> labels_of(const RunList& runs) {
    std::map<std::string, RunList> namesakes;
    for (const Run* run : runs) {
        namesakes[own_name(*run)].push_back(run);
    }
    std::map<const Run*, std::string> found;
    for (const auto& [name, group] : namesakes) {
        const std::vector<std::string> words = differences_of(group);
        for (std::size_t index = 0; index < group.size(); ++index) {
            const bool needs_name = namesakes.size() > 1 || words[index].empty();
            found[group[index]] = joined({needs_name ? name : "", words[index]});
        }
    }
    std::vector<std::string> labels(runs.size());
    std::ranges::transform(runs, labels.begin(), [&](const Run* run) { return found[run]; });
    return labels;
}

std::vector<Run> named_by_labels(std::vector<Run> runs) {
    std::vector<std::string> labels = labels_of(list_of(runs));
    for (std::size_t index = 0; index < runs.size(); ++index) {
        runs[index].annotation.name = std::move(labels[index]);
    }
    return runs;
}

std::string title_of(const RunList& runs) {
    const std::string name = runs.empty() ? "" : own_name(*runs.front());
    const bool is_shared = std::ranges::all_of(runs, [&](const Run* run) { return own_name(*run) == name; });
    return is_shared && !name.empty() ? name : counted(runs.size(), "run");
}

std::string runs_phrase(const RunList& runs) {
    constexpr std::size_t most = 8;
    std::vector<std::string> ids;
    for (const Run* run : std::span(runs).first(std::min(runs.size(), most))) {
        ids.push_back(std::to_string(run->id));
    }
    if (runs.size() > most) {
        ids.push_back(std::to_string(runs.size() - most) + " more");
    }
    return (runs.size() == 1 ? "Run " : "Runs ") + analysis::listed(ids);
}

} // namespace splitpoint::overview
