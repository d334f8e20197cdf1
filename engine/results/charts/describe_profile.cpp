#include "engine/results/charts/describe_profile.hpp"

#include "engine/core/text/format.hpp"
#include "engine/results/charts/parts.hpp"
#include "engine/results/profile/tables.hpp"
#include "engine/results/profile/words.hpp"

#include <fmt/core.h>

namespace splitpoint::plots {

Chart describe_profile(std::span<const profiles::Account> accounts) {
    constexpr std::size_t most_routines = 5;
    const std::vector<profiles::Stretch> stretches = stretches_of(accounts, most_routines);
    const auto rows = static_cast<double>(stretches.size());
    const double thickness = 0.72 / static_cast<double>(accounts.size());
    Chart chart{.title = "Where the program's time goes",
                .subtitle = printable(profiles::command_text(accounts.front().profile)),
                .y = {.range = Range{0.45 - rows, 0.55}, .numbers = false}};
    double longest_s = 1e-6;
    for (double row = 0; const profiles::Stretch& stretch : stretches) {
        for (std::size_t column = 0; column < accounts.size(); ++column) {
            const profiles::Account& account = accounts[column];
            const std::optional<double> seconds = stretch.seconds[column];
            if (!seconds) {
                continue;
            }
            const double top = row + 0.36 - thickness * static_cast<double>(column);
            const std::string tip =
                fmt::format("{}, {}\n{}{}, {} of the wall time", stretch.name, account.label,
                            account.is_predicted ? "≈" : "", format_seconds(*seconds),
                            profiles::share_of_wall(account.profile, *seconds));
            const Style bar{column == 0 ? 0 : 2, Line::none, Marker::square};
            const Style guess{1, Line::dotted, Marker::circle, true};
            if (account.is_predicted) {
                const double middle = top - thickness / 2;
                chart.series.push_back({Role::predicted,
                                        {guess.colour, guess.line, Marker::none},
                                        {{.x = 0, .y = middle}, {.x = *seconds, .y = middle}}});
                chart.series.push_back({Role::predicted, guess, {{.x = *seconds, .y = middle, .tip = tip}}});
            } else {
                chart.boxes.push_back(
                    {.x = {0, *seconds}, .y = {top - thickness, top}, .colour = bar.colour, .tip = tip});
            }
            if (accounts.size() > 1) {
                add_key(chart, account.label, account.is_predicted ? guess : bar);
            }
            longest_s = std::max(longest_s, *seconds);
        }
        chart.y.ticks.insert(chart.y.ticks.begin(), {row--, printable(stretch.name)});
    }
    chart.x = time_axis("Wall time", longest_s);
    chart.x.range = Range{0, longest_s * 1.05};
    return chart;
}

} // namespace splitpoint::plots
