#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/whatif/forecast.hpp"
#include "engine/results/whatif/ranking.hpp"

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

/// The lead that noise or a prediction's error could make.
double doubtful_lead(const Contender& leader, const Contender& rival, Criterion criterion) {
    const auto total_s = [](const Contender& contender, double Interval::*end) {
        double seconds = 0;
        for (const SizeTime& time : contender.sizes) {
            seconds += time.interval_s ? *time.interval_s.*end : time.seconds;
        }
        return seconds;
    };
    return std::max(
        is_predicted(leader, criterion) || is_predicted(rival, criterion) ? least_predicted_lead : least_gain,
        total_s(leader, &Interval::high) / leader.seconds * rival.seconds / total_s(rival, &Interval::low));
}

/// The least and the greatest lead that the ranges of data sheets allow. Nothing if neither has both ends.
std::optional<Interval> lead_range(const Contender& leader, const Contender& rival, double lead) {
    const auto factors = [](const Contender& each) {
        return (each.is_best_case ? std::nullopt : range_like_time(each, 1)).value_or(Interval{1, 1});
    };
    const Interval range{lead * factors(rival).low / factors(leader).high,
                         lead * factors(rival).high / factors(leader).low};
    return range.low < range.high ? std::optional(range) : std::nullopt;
}

tables::Cell toned(std::string text, bool predicted) {
    return {.text = std::move(text), .tone = predicted ? std::optional(tables::Tone::warning) : std::nullopt};
}

tables::Cell marked(const Contender& each, Criterion of, const std::optional<double>& figure, auto range_like,
                    const std::function<std::string(double)>& format) {
    if (!figure || !is_predicted(each, of)) {
        return toned(figure ? format(*figure) : "", false);
    }
    const std::optional<Interval> range = range_like(each, *figure);
    return toned((each.is_best_case ? "" : "≈") + (range ? range_text(*range, format) : format(*figure)),
                 true);
}

tables::Cell time_cell(const Contender& each) {
    return marked(each, Criterion::time, each.seconds, range_like_time, format_seconds);
}

tables::Cell rate_cell(const Contender& each) {
    return marked(each, Criterion::time, each.gflops, range_like_rate,
                  [&](double gflops) { return format_rate(each.precision, gflops); });
}

tables::Cell emulated_cell(const Contender& each) {
    if (!each.emulated) {
        return {.text = each.no_emulation, .tone = tables::Tone::muted};
    }
    tables::Cell cell = time_cell(*each.emulated);
    cell.text.insert(0, each.emulated->is_runnable ? "" : "in theory ");
    return cell;
}

} // namespace

std::string time_text(const Contender& contender) {
    return time_cell(contender).text;
}

std::string rate_text(const Contender& contender) {
    return rate_cell(contender).text;
}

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

tables::Table ranking_table(const Ranking& ranking, Criterion criterion) {
    using tables::numbers;
    tables::Table table{.columns = {numbers(""),
                                    {"device"},
                                    {"where"},
                                    {"basis"},
                                    numbers("time"),
                                    numbers("emulated time"),
                                    numbers("rate"),
                                    numbers("energy"),
                                    numbers("price"),
                                    numbers("GFLOP/s per money")}};
    constexpr std::array bases{"measured", "predicted from other points", "predicted from a data sheet"};
    for (const Contender& each : ranking.contenders) {
        table.rows.push_back(
            {{{figure_of(each, criterion) ? std::to_string(table.rows.size() + 1) : "-"},
              {printable(each.name)},
              {each.host.empty() ? "" : printable(each.device + " on " + each.host)},
              toned(bases.at(static_cast<std::size_t>(each.basis)), each.basis != Basis::measured),
              time_cell(each),
              emulated_cell(each),
              rate_cell(each),
              marked(each, Criterion::energy, each.energy_j, range_like_time, energy_text),
              {each.price ? fmt::format("{:.12g}", *each.price) : ""},
              marked(each, Criterion::value, each.gflops_per_price, range_like_rate, three_digits)}});
    }
    return table;
}

std::string title_of(const Contender& contender, const Ranking& ranking) {
    const bool has_namesake = std::ranges::count(ranking.contenders, contender.name, &Contender::name) > 1;
    return printable(has_namesake && !contender.host.empty()
                         ? fmt::format("{} as {} on {}", contender.name, contender.device, contender.host)
                         : contender.name);
}

std::vector<std::string> assumptions(const Ranking& ranking, std::span<const Run> runs, Criterion criterion) {
    const auto any = [&](const auto& test) { return std::ranges::any_of(ranking.contenders, test); };
    std::vector<std::string> disturbed;
    for (const Run& run : runs) {
        const auto rests_on_it = [&](const Contender& each) {
            return std::ranges::count(each.sizes, run.id, &SizeTime::run) > 0 ||
                   (each.emulated && std::ranges::count(each.emulated->sizes, run.id, &SizeTime::run) > 0);
        };
        if (const auto doubts = doubts_of(run); !doubts.empty() && any(rests_on_it)) {
            disturbed.push_back(fmt::format("run {} ({})", run.id, analysis::listed(doubts)));
        }
    }
    std::vector<std::string> notes;
    if (!disturbed.empty()) {
        notes.push_back(fmt::format("Times were disturbed in {}.", analysis::listed(disturbed)));
    }
    if (criterion == Criterion::energy &&
        any([](const Contender& each) { return each.energy_j && !each.energy_metered; })) {
        notes.emplace_back(
            "A power that was not metered counts for the whole time, though a card that waits for its "
            "link draws far less.");
    }
    return notes;
}

std::string verdict(const Ranking& ranking, Criterion criterion) {
    const std::vector<Contender>& all = ranking.contenders;
    if (all.empty()) {
        return "There is nothing to rank. Choose cards from the catalogue, or measure this workload in this "
               "precision.";
    }
    const auto best = figure_of(all.front(), criterion);
    if (!best) {
        return criterion == Criterion::value
                   ? "No device has a price yet. Enter prices to rank by them."
                   : "No energy was metered. Enter each device's power to rank by it.";
    }
    const auto title = [&](const Contender& contender) {
        const std::string marks = joined(
            {contender.is_emulated ? "emulated" : "", is_predicted(contender, criterion) ? "predicted" : ""});
        return title_of(contender, ranking) + (marks.empty() ? "" : " (" + marks + ")");
    };
    // A host's equal cards are no rivals to each other, unless there is nothing else.
    const auto other = std::ranges::find_if(all, [&](const Contender& each) {
        return (each.name != all[0].name || each.host != all[0].host) && figure_of(each, criterion);
    });
    const Contender& rival = other != all.end() ? *other : all.back();
    const auto second = all.size() > 1 ? figure_of(rival, criterion) : std::nullopt;
    const auto index = static_cast<std::size_t>(criterion);
    if (!second) {
        constexpr std::array lacks{
            "has no rival yet. Import another machine's run, or choose cards from the catalogue",
            "is the only device with a known power", "is the only device with a price"};
        return fmt::format("{} {}.", title(all.front()), lacks.at(index));
    }
    const double lead = std::max(*second / *best, *best / *second);
    if (lead < doubtful_lead(all[0], rival, criterion)) {
        return fmt::format("{} and {} lead, too close to tell apart.", title(all[0]), title(rival));
    }
    const bool overstates_rival = criterion == Criterion::energy && all[0].energy_metered &&
                                  rival.basis == Basis::data_sheet && !rival.is_best_case;
    const std::optional<Interval> range = lead_range(all[0], rival, lead);
    if ((all[0].is_best_case && !rival.is_best_case) || overstates_rival) {
        return fmt::format("{} may lead, but by at most {} over {}.", title(all[0]),
                           analysis::factor_text(range ? range->high : lead), title(rival));
    }
    constexpr std::array claims{"is the fastest", "uses the least energy", "gives the most for its price"};
    constexpr std::array guesses{"is probably the fastest", "probably uses the least energy",
                                 "probably gives the most for its price"};
    if (range && range->low < least_gain) {
        return fmt::format("{} {}, but {} may match it.", title(all[0]), guesses.at(index), title(rival));
    }
    return fmt::format("{} {}, {}{} ahead of {}.", title(all[0]), claims.at(index),
                       all[0].is_best_case ? "on paper " : "",
                       range ? analysis::factor_text(range->low) + " to " + analysis::factor_text(range->high)
                             : analysis::factor_text(lead),
                       title(rival));
}

std::string emulated_verdict(const Ranking& ranking, Criterion criterion) {
    Ranking freely;
    for (const Contender& each : ranking.contenders) {
        std::vector<Contender> methods{each};
        if (each.emulated && each.emulated->is_runnable) {
            methods.push_back(*each.emulated);
        }
        sort_by(methods, criterion);
        freely.contenders.push_back(methods.front());
    }
    sort_by(freely.contenders, criterion);
    const std::span<const Contender> all = freely.contenders;
    const bool matters = all.size() > 1 && figure_of(all[1], criterion) &&
                         std::ranges::any_of(all.first(2), &Contender::is_emulated);
    return matters ? fmt::format("With emulation{} allowed, {}", accuracy_phrase(ranking.accuracy),
                                 verdict(freely, criterion))
                   : "";
}

} // namespace splitpoint::whatif
