#include "app/services/exec/forecast_words.hpp"

#include "engine/core/protocol/routines.hpp"
#include "engine/core/text/format.hpp"
#include "engine/results/analysis/wording.hpp"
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
        const bool is_too_brief = wall_s > profile.wall_s && wall_s - usual_setup_s < profile.wall_s;
        const std::string range = wall_range_text(forecast);
        forecast.sentence = fmt::format(
            "{} it would take about {}{}: {}{}.", where, format_seconds(wall_s),
            range.empty() ? "" : " (" + range + ")", profiles::change_text(profile.wall_s, wall_s),
            is_too_brief ? ", as setting up the device costs more than the calls gain" : "");
        forecast.assumptions.push_back(
            fmt::format("The prediction includes {} for opening and calibrating the device.",
                        format_seconds(usual_setup_s)));
    } else {
        forecast.sentence = where + " every call would stay on the CPU, so the time would not change.";
    }
    if (forecast.wants_tuning) {
        forecast.sentence += fmt::format(
            " Tuning may gain more: calls that take {} of the time have not been measured.", unmeasured);
    }
}

std::string ceiling_sentence(const Profile& profile) {
    std::vector<std::string> taken;
    for (const offload::Routine& routine : offload::routines) {
        if (routine.is_taken()) {
            taken.emplace_back(routine.real_name.empty() ? routine.complex_name : routine.real_name);
        }
    }
    const double taken_s = profiles::taken_seconds(profile);
    const std::string start = "exec takes only " + analysis::listed(taken);
    if (taken_s == 0) {
        return start + ", which the program did not call.";
    }
    const double most = profile.wall_s / (profile.wall_s - taken_s);
    const std::string limit = most > 100 ? ""
                              : most < 1.05
                                  ? ", so under exec no GPU would make a difference"
                                  : ", so under exec no GPU could make it over " +
                                        profiles::change_text(profile.wall_s, profile.wall_s - taken_s);
    return fmt::format("{}, which is {} of the program's time{}.", start,
                       profiles::share_of_wall(profile, taken_s), limit);
}

tables::Table cards_table(const Profile& profile, const ProgramOutlook& outlook) {
    tables::Table table{.columns = {{"card"},
                                    tables::numbers("whole program"),
                                    tables::numbers("range"),
                                    tables::numbers("against the profile")}};
    for (const ProgramForecast& forecast : outlook.cards) {
        const bool changes = forecast.account && offloads_any(*forecast.account);
        const double wall_s = changes ? forecast.account->profile.wall_s : profile.wall_s;
        table.add({forecast.card, "≈" + format_seconds(wall_s), wall_range_text(forecast),
                   changes ? profiles::change_text(profile.wall_s, wall_s) : "no call would be offloaded"});
    }
    return table;
}

} // namespace splitpoint::exec
