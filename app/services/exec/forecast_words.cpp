#include "app/services/exec/forecast_words.hpp"

#include "engine/core/text/format.hpp"
#include "engine/results/profile/words.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::exec {
namespace {

bool offloads_any(const profiles::Account& account) {
    return std::ranges::count(account.reasons, "") > 0;
}

/// Empty if its ends read the same.
std::string wall_range_text(const ProgramForecast& forecast) {
    if (!forecast.range_s) {
        return "";
    }
    const std::string low = format_seconds(forecast.range_s->low);
    const std::string high = format_seconds(forecast.range_s->high);
    return low == high ? "" : low + " to " + high;
}

std::string gain_text(const Profile& profile, const ProgramForecast& forecast, double wall_s) {
    const std::string change = profiles::change_text(profile.wall_s, wall_s);
    return forecast.is_best_case && change.ends_with("faster") ? "up to " + change : change;
}

} // namespace

void word_forecast(ProgramForecast& forecast, const Profile& profile, double unmeasured_s) {
    const std::string where = forecast.card.empty() ? "On this machine" : "With " + printable(forecast.card);
    const std::string unmeasured = profiles::share_of_wall(profile, unmeasured_s);
    if (!forecast.account) {
        forecast.sentence = fmt::format("{} nothing can be predicted before tuning: calls that take {} of "
                                        "the time have not been measured.",
                                        where, unmeasured);
        return;
    }
    const double wall_s = forecast.account->profile.wall_s;
    if (offloads_any(*forecast.account)) {
        const double setup_s = forecast.account->setup_s;
        const bool is_too_brief = wall_s > profile.wall_s && wall_s - setup_s < profile.wall_s;
        const std::string range = wall_range_text(forecast);
        forecast.sentence =
            fmt::format("{} it would take {} {}{}: {}{}.", where, forecast.is_best_case ? "at best" : "about",
                        format_seconds(wall_s), range.empty() ? "" : " (" + range + ")",
                        gain_text(profile, forecast, wall_s),
                        is_too_brief ? ", as setting up the device costs more than the calls gain" : "");
        forecast.assumptions.push_back(fmt::format(
            "The prediction includes {} for opening and calibrating the device.", format_seconds(setup_s)));
    } else {
        forecast.sentence = where + " every call would stay on the CPU, so the time would not change.";
    }
    if (forecast.wants_tuning) {
        forecast.sentence += fmt::format(
            " Tuning may gain more: calls that take {} of the time have not been measured.", unmeasured);
    }
}

std::string ceiling_sentence(const Profile& profile) {
    const double taken_s = profiles::taken_seconds(profile);
    if (taken_s == 0) {
        return "The program called no routine that exec can take.";
    }
    const double most = profile.wall_s / (profile.wall_s - taken_s);
    const std::string limit = most > 100 ? ""
                              : most < 1.05
                                  ? ", so no GPU would make a difference"
                                  : ", so no GPU could make it over " +
                                        profiles::change_text(profile.wall_s, profile.wall_s - taken_s);
    return fmt::format("The routines that exec can take are {} of the program's time{}.",
                       profiles::share_of_wall(profile, taken_s), limit);
}

tables::Table cards_table(const Profile& profile, const ProgramOutlook& outlook) {
    tables::Table table{.columns = {{"card"},
                                    tables::numbers("whole program"),
                                    tables::numbers("range"),
                                    tables::numbers("against the profile")}};
    for (const ProgramForecast& forecast : outlook.cards) {
        if (!forecast.account) {
            table.add({forecast.card, "", "", "its data sheet cannot tell"}).tip = forecast.sentence;
            continue;
        }
        const bool changes = offloads_any(*forecast.account);
        const double wall_s = changes ? forecast.account->profile.wall_s : profile.wall_s;
        table.add({forecast.card, (forecast.is_best_case ? "≥" : "≈") + format_seconds(wall_s),
                   wall_range_text(forecast),
                   changes ? gain_text(profile, forecast, wall_s) : "no call would be offloaded"});
    }
    return table;
}

} // namespace splitpoint::exec
