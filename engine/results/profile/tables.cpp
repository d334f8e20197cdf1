#include "engine/results/profile/tables.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/profile/words.hpp"

#include <algorithm>

namespace splitpoint::profiles {
namespace {

using tables::numbers;

std::vector<Stretch> routine_stretches(std::span<const Account> accounts) {
    std::vector<Stretch> stretches;
    for (std::size_t column = 0; column < accounts.size(); ++column) {
        const Account& account = accounts[column];
        const double factor = wall_factor(account.profile);
        for (const RoutineTotal& total : routine_totals(account)) {
            auto same = std::ranges::find(stretches, total.name, &Stretch::name);
            if (same == stretches.end()) {
                same =
                    stretches.insert(same, {total.name, decltype(Stretch::seconds)(accounts.size()), total});
            }
            same->seconds[column] = factor * total.seconds;
            if (!account.reasons.empty()) {
                same->handling = handling_text(total);
            }
        }
    }
    return stretches;
}

Stretch sum_of(std::span<const Stretch> stretches) {
    Stretch sum{counted(stretches.size(), "other routine"), stretches.front().seconds};
    for (const Stretch& stretch : stretches.subspan(1)) {
        for (std::size_t column = 0; column < sum.seconds.size(); ++column) {
            if (const std::optional<double> seconds = stretch.seconds[column]) {
                sum.seconds[column] = sum.seconds[column].value_or(0) + *seconds;
            }
        }
    }
    return sum;
}

template <class Figure>
Stretch stretch_of(std::string name, std::span<const Account> accounts, Figure figure) {
    Stretch stretch{std::move(name)};
    std::ranges::transform(accounts, std::back_inserter(stretch.seconds), figure);
    return stretch;
}

} // namespace

std::vector<Stretch> stretches_of(std::span<const Account> accounts, std::size_t most_routines) {
    std::vector<Stretch> stretches = routine_stretches(accounts);
    if (stretches.size() > most_routines + 1) {
        const Stretch others = sum_of(std::span(stretches).subspan(most_routines));
        stretches.resize(most_routines);
        stretches.push_back(others);
    }
    if (std::ranges::any_of(accounts, [](const Account& account) { return account.setup_s > 0; })) {
        stretches.push_back(stretch_of("setting up devices", accounts, [](const Account& account) {
            return account.setup_s > 0 ? std::optional(account.setup_s) : std::nullopt;
        }));
    }
    stretches.push_back(stretch_of("everything else", accounts, outside_seconds));
    return stretches;
}

tables::Table routines_table(std::span<const Account> accounts, std::size_t most_routines) {
    tables::Table table{.columns = {{"routine"}, {"precision"}, numbers("calls")}};
    for (const Account& account : accounts) {
        table.columns.push_back(numbers(accounts.size() > 1 ? account.label : "time"));
        if (&account == accounts.data()) {
            table.columns.push_back(explained(numbers("share"), "Of the wall time"));
        }
    }
    const bool has_handling =
        std::ranges::any_of(accounts, [](const Account& account) { return !account.reasons.empty(); });
    if (has_handling) {
        table.columns.push_back({"where the calls run"});
    }
    std::vector<Stretch> stretches = stretches_of(accounts, most_routines);
    stretches.push_back(
        stretch_of("whole program", accounts, [](const Account& account) { return account.profile.wall_s; }));
    for (const auto& [name, seconds, routine, handling] : stretches) {
        std::vector<std::string> cells{name, routine ? std::string(name_of(routine->precision)) : "",
                                       routine ? std::to_string(routine->count) : ""};
        for (std::size_t column = 0; column < accounts.size(); ++column) {
            const std::optional<double> time = seconds[column];
            cells.push_back(time ? (accounts[column].is_predicted ? "≈" : "") + format_seconds(*time) : "");
            if (column == 0) {
                cells.push_back(time ? share_of_wall(accounts.front().profile, *time) : "");
            }
        }
        if (has_handling) {
            cells.push_back(handling);
        }
        table.add(cells).tip = handling;
    }
    table.rows.back().emphasis = tables::Emphasis::best;
    return table;
}

tables::Table shapes_table(const Account& account, std::size_t most_rows) {
    const Profile& profile = account.profile;
    const double factor = wall_factor(profile);
    tables::Table table{
        .columns = {{"routine"},
                    explained(numbers("shape"), "The sizes in the order of the routine's arguments"),
                    numbers("calls"),
                    numbers("time"),
                    explained(numbers("share"), "Of the wall time"),
                    numbers("each call"),
                    tables::explained({"inside"},
                                      "The LAPACK routine that made these calls, and whose time has theirs"),
                    {"where the calls run"}}};
    const std::size_t shown = profile.calls.size() > most_rows + 1 ? most_rows : profile.calls.size();
    for (std::size_t index = 0; index < shown; ++index) {
        const CallGroup& calls = profile.calls[index];
        const std::string handling = account.reasons.empty() ? ""
                                     : account.reasons[index].empty()
                                         ? "through Splitpoint"
                                         : "on the CPU: " + account.reasons[index];
        // Calls inside another may have run on all of the library's threads at once.
        const std::string share = calls.within.empty() ? share_of_wall(profile, factor * calls.seconds) : "";
        table.add({calls.name, shape_text(calls), std::to_string(calls.count),
                   format_seconds(factor * calls.seconds), share,
                   format_seconds(calls.seconds / static_cast<double>(calls.count)), calls.within, handling});
    }
    if (shown < profile.calls.size()) {
        table.add({"…", std::to_string(profile.calls.size() - shown) + " more"}).tone = tables::Tone::muted;
    }
    return table;
}

} // namespace splitpoint::profiles
