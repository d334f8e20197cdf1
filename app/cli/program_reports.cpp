#include "app/cli/program_reports.hpp"

#include "app/cli/json_parts.hpp"
#include "app/services/exec/tallied.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/profile/json.hpp"
#include "engine/results/profile/tables.hpp"
#include "engine/results/profile/words.hpp"
#include "engine/results/tables/print.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace splitpoint::cli {
namespace {

std::string sentence_lines(const std::vector<std::string>& sentences) {
    std::string text;
    for (const std::string& sentence : sentences) {
        text += sentence.empty() ? "" : printable(sentence) + "\n";
    }
    return text;
}

Json program_forecast_json(const exec::ProgramForecast& forecast) {
    Json json{{"card", forecast.card.empty() ? Json() : Json(forecast.card)},
              {"sentence", forecast.sentence},
              {"wall_s", nullptr},
              {"low_s", forecast.range_s ? Json(forecast.range_s->low) : Json()},
              {"high_s", forecast.range_s ? Json(forecast.range_s->high) : Json()},
              {"wants_tuning", forecast.wants_tuning},
              {"assumptions", forecast.assumptions}};
    if (forecast.account) {
        json["setup_s"] = forecast.account->setup_s;
        profiles::put_routines(json, *forecast.account);
    }
    return json;
}

} // namespace

std::string routines_report(const Profile& profile, std::size_t most_shapes) {
    const profiles::Account account{.profile = profile};
    std::string start = profiles::headline(profile) + "\n" + sentence_lines(profiles::remarks(profile));
    if (profile.calls.empty()) {
        return start;
    }
    return joined({start, terminal_text(profiles::routines_table({&account, 1})),
                   terminal_text(shapes_table(account, most_shapes))},
                  "\n");
}

std::string outlook_report(const Run& run, const exec::ProgramOutlook& outlook) {
    const Profile& profile = exec::profile_in(run);
    const exec::ProgramForecast& chosen = outlook.cards.empty() ? outlook.here : outlook.cards.front();
    std::string table;
    if (chosen.account && !profile.calls.empty()) {
        const std::array accounts{profiles::Account{"profiled", profile}, *chosen.account};
        table = terminal_text(profiles::routines_table(accounts));
    }
    return joined({sentence_lines({outlook.ceiling, outlook.here.sentence,
                                   &chosen == &outlook.here ? "" : chosen.sentence}),
                   table, outlook.cards.size() > 1 ? terminal_text(cards_table(profile, outlook)) : "",
                   sentence_lines(chosen.assumptions)},
                  "\n");
}

Json outlook_json(const exec::ProgramOutlook& outlook) {
    return {{"ceiling", outlook.ceiling},
            {"here", program_forecast_json(outlook.here)},
            {"cards", array_of(outlook.cards, program_forecast_json)}};
}

std::string rerun_line(const Run& run, const std::string& flags) {
    std::string line = fmt::format("splitpoint-cli exec{} --against {} --", flags, run.id);
    for (const std::string& word : exec::profile_in(run).command) {
        line += " " + shell_word(word);
    }
    return printable(line);
}

} // namespace splitpoint::cli
