#include "engine/analysis/wording.hpp"
#include "engine/plan/format.hpp"
#include "engine/plan/text.hpp"
#include "engine/types/input_error.hpp"
#include "engine/whatif/ranking.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace splitpoint::whatif {
namespace {

/// Without an exponent.
std::string three_digits(double value) {
    return fmt::format("{:.{}f}", value,
                       std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 12));
}

std::string energy_text(double joules) {
    if (joules >= 1e3) {
        return three_digits(joules / 1e3) + " kJ";
    }
    return joules >= 1 ? three_digits(joules) + " J" : three_digits(joules * 1e3) + " mJ";
}

} // namespace

std::string_view name_of(Basis basis) {
    return std::array{"measured", "scaled", "data-sheet"}.at(static_cast<std::size_t>(basis));
}

std::string_view name_of(Criterion criterion) {
    return std::array{"time", "energy", "value"}.at(static_cast<std::size_t>(criterion));
}

Criterion parse_criterion(std::string_view name) {
    for (const Criterion each : {Criterion::time, Criterion::energy, Criterion::value}) {
        if (lower_case(name) == name_of(each)) {
            return each;
        }
    }
    throw InputError(fmt::format("cannot rank by {}; choose from time, energy, value", in_quotes(name)));
}

std::vector<std::string> figure_texts(const Contender& contender) {
    const auto marked = [&](Criterion criterion, const std::string& text) {
        return std::string(is_predicted(contender, criterion) ? predicted_mark : "") + text;
    };
    constexpr std::array bases{"measured", "predicted from other sizes", "predicted from a data sheet"};
    return {contender.host.empty() ? "" : printable(contender.device + " on " + contender.host),
            bases.at(static_cast<std::size_t>(contender.basis)),
            marked(Criterion::time, format_seconds(contender.seconds)),
            marked(Criterion::time, format_gflops(contender.gflops)),
            contender.energy_j ? marked(Criterion::energy, energy_text(*contender.energy_j)) : "",
            contender.price ? fmt::format("{:.12g}", *contender.price) : "",
            contender.gflops_per_price ? marked(Criterion::value, three_digits(*contender.gflops_per_price))
                                       : ""};
}

std::string title_of(const Contender& contender, const Ranking& ranking) {
    const bool has_namesake = std::ranges::count(ranking.contenders, contender.name, &Contender::name) > 1;
    return printable(has_namesake && !contender.host.empty()
                         ? fmt::format("{} as {} on {}", contender.name, contender.device, contender.host)
                         : contender.name);
}

std::string verdict(const Ranking& ranking, Criterion criterion) {
    const std::vector<Contender>& all = ranking.contenders;
    if (all.empty()) {
        return "There is nothing to rank. Measure this workload in this precision, or enter a data sheet.";
    }
    const auto best = figure_of(all.front(), criterion);
    if (!best) {
        return criterion == Criterion::value
                   ? "No device has a price yet. Enter prices to rank by them."
                   : "No energy was metered. Enter each device's power to rank by it.";
    }
    const auto title = [&](const Contender& contender) {
        return title_of(contender, ranking) + (is_predicted(contender, criterion) ? " (predicted)" : "");
    };
    const auto second = all.size() > 1 ? figure_of(all[1], criterion) : std::nullopt;
    const auto index = static_cast<std::size_t>(criterion);
    if (!second) {
        constexpr std::array lacks{"has no rival yet. Import another machine's run, or enter a data sheet",
                                   "is the only device with a known power",
                                   "is the only device with a price"};
        return fmt::format("{} {}.", title(all.front()), lacks.at(index));
    }
    const double lead = std::max(*second / *best, *best / *second);
    // A prediction cannot settle a small lead.
    if (lead < (is_predicted(all[0], criterion) || is_predicted(all[1], criterion) ? 1.15 : 1.02)) {
        return fmt::format("{} and {} lead, too close to tell apart.", title(all[0]), title(all[1]));
    }
    constexpr std::array claims{"is the fastest", "uses the least energy", "gives the most for its price"};
    return fmt::format("{} {}, {} ahead of {}.", title(all[0]), claims.at(index), analysis::factor_text(lead),
                       title(all[1]));
}

} // namespace splitpoint::whatif
