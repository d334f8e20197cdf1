#include "app/cli/program_commands.hpp"

#include "app/cli/json_parts.hpp"
#include "app/cli/program_reports.hpp"
#include "app/cli/watch.hpp"
#include "app/services/exec/derive.hpp"
#include "app/services/exec/shared_board.hpp"
#include "app/services/exec/tallied.hpp"
#include "app/services/exec/tuning.hpp"
#include "app/services/queue/machine_locks.hpp"
#include "app/services/session/own_cards.hpp"
#include "engine/core/files/atomic_file.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/limits.hpp"
#include "engine/results/formats/export.hpp"
#include "engine/results/profile/json.hpp"
#include "engine/results/profile/tables.hpp"
#include "engine/results/profile/words.hpp"
#include "engine/results/tables/print.hpp"
#include "engine/results/whatif/card_search.hpp"
#include "engine/results/whatif/catalogue.hpp"
#include "engine/results/whatif/changes.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace splitpoint::cli {
namespace {

constexpr std::size_t usual_shapes = 10;

std::vector<whatif::Card> cards_asked(Call& call, const char* flag) {
    return call.has(flag) ? sheets_named(data_sheets(own_cards(call.store()).read()), call.text(flag))
                          : std::vector<whatif::Card>();
}

/// A profile needs no device, so a worker that fails must not prevent it.
Hardware hardware_or_host() {
    try {
        return detect_hardware();
    } catch (const WorkerError& error) {
        tell(fmt::format("splitpoint: no devices were detected: {}", error.what()));
        return {.host = this_host()};
    }
}

std::string database_flag(const Call& call) {
    return call.has("--db") ? " --db " + shell_word(call.text("--db")) : "";
}

std::string devices_flag(const Call& call) {
    return call.has("--devices") ? " --devices " + shell_word(call.text("--devices")) : "";
}

std::string next_steps(const Call& call, const Run& run, const exec::ProgramOutlook& outlook) {
    tables::Table steps;
    const std::string database = database_flag(call);
    const std::optional<profiles::Account>& here = outlook.here.account;
    if (outlook.here.wants_tuning) {
        steps.add_field("To measure what it needs",
                        fmt::format("splitpoint-cli tune{}{} {}", database, devices_flag(call), run.id));
    }
    if (here && here->setup_s > 0) {
        steps.add_field("To run it so", rerun_line(run, database + devices_flag(call)));
    }
    if (outlook.cards.empty() && !exec::why_not_tunable(exec::profile_in(run))) {
        steps.add_field("To predict other cards",
                        fmt::format("splitpoint-cli whatif{} {} --card all", database, run.id));
    }
    return terminal_text(steps);
}

Answer profile_command(Call& call) {
    if (std::ssize(call.text("--name")) > limits::name_bytes) {
        throw InputError(fmt::format("a name may have at most {} bytes", limits::name_bytes));
    }
    db::Store& store = call.store();
    const std::vector<whatif::Card> cards = cards_asked(call, "--card");
    const Hardware hardware = hardware_or_host();
    const std::string folder = std::filesystem::current_path().string();
    const exec::SharedBoard board(std::filesystem::read_symlink("/proc/self/exe").parent_path());
    const exec::Ending ending =
        exec::run_program(call.all("PROGRAM"), board.environment(),
                          call.json() ? exec::Output::to_standard_error : exec::Output::inherited);
    Profile profile = exec::account_of(*board, ending).profile;
    profile.command = call.all("PROGRAM");
    profile.folder = folder;
    // The program has standard output. Its figures come first, so that a failing database does not lose them.
    const auto report = [&](const std::string& text) {
        if (!call.json() && !call.has("--quiet") && !text.empty()) {
            std::fputs(("\n" + text).c_str(), stderr);
        }
    };
    report(routines_report(profile, usual_shapes));
    const Run run = store.load(store.insert(run_of(profile, ending, hardware, call.text("--name"))).id);
    const exec::ProgramOutlook outlook = exec::outlook_of(store, run, hardware, {}, cards);
    report(outlook_report(run, outlook));
    report(fmt::format("Stored as run {}.\n{}", run.id, next_steps(call, run, outlook)));
    Answer answer{.exit = static_cast<Exit>(ending.status)};
    if (call.json()) {
        Json document = parse_json(formats::run_document(run));
        document["prediction"] = outlook_json(outlook);
        answer.output = printed(document);
    }
    return answer;
}

Json tuning_json(const exec::Tuning& tuning, const exec::Policy& policy) {
    const auto subject_json = [](const exec::Subject& subject) {
        return Json{{"workload", exec::workload_of(subject.basis)},
                    {"values_only", exec::is_values_only(subject.basis)},
                    {"precision", name_of(subject.precision)}};
    };
    return {{"id", nullptr},
            {"runs", tuning.runs},
            {"sentence", tuning.sentence},
            {"ran_out_of_time", tuning.ran_out_of_time},
            {"unmeasured", array_of(tuning.unmeasured, subject_json)},
            {"policy", parse_json(exec::policy_text(policy))}};
}

std::string general_steps(const Call& call) {
    tables::Table steps;
    const std::string flags = call.has("--output") ? " --policy " + shell_word(call.text("--output"))
                                                   : database_flag(call) + devices_flag(call);
    if (call.text("--via").empty() || call.has("--output")) {
        steps.add_field("To use it",
                        printable(fmt::format("splitpoint-cli exec{} -- python script.py", flags)));
    }
    return terminal_text(steps);
}

Answer tune_command(Call& call) {
    const auto limit_s =
        call.has("--time")
            ? static_cast<double>(parse_integer(call.text("--time"), "the time in seconds", 1, 86'400))
            : exec::usual_tuning_s;
    const std::vector<std::string> asked = parse_devices(call.text("--devices"));
    std::optional<Run> run;
    if (call.has("RUN")) {
        run = call.store().load(call.run_id(call.text("RUN")));
        if (const auto reason = exec::why_not_tunable(exec::profile_in(*run))) {
            const std::string sentence = "There is nothing to tune: " + *reason + ".";
            return {call.json() ? printed({{"id", run->id}, {"runs", Json::array()}, {"sentence", sentence}})
                                : sentence + "\n"};
        }
    }
    std::optional<formats::AtomicFile> file;
    if (call.has("--output")) {
        call.protect_database(call.text("--output"));
        file.emplace(call.text("--output"));
    }
    Hardware hardware;
    const exec::Tuning tuning = [&] {
        Watch watch(call);
        SessionOptions options = watch.options();
        options.on_started = nullptr; // The runs are many, and are listed at the end.
        hardware = detect_hardware(options);
        exec::tuning_devices(hardware, asked); // Before a database is made.
        return exec::tune(call.store(), {hardware, asked, run, limit_s}, options);
    }();
    exec::Policy policy;
    try {
        policy = exec::derive_policy(call.store(), hardware, asked);
    } catch (const exec::NoPolicy&) {
        throw std::runtime_error(tuning.sentence + " That is too little for a policy.");
    }
    if (file) {
        file->write(exec::policy_text(policy));
        file->commit();
    }
    Json document = tuning_json(tuning, policy);
    std::vector<std::string> parts{printable(tuning.sentence) + "\n",
                                   terminal_text(exec::rules_table(policy))};
    if (run) {
        const exec::ProgramOutlook outlook = exec::outlook_of(call.store(), *run, hardware, asked, {});
        document["id"] = run->id;
        document["prediction"] = outlook_json(outlook);
        parts.insert(parts.end(),
                     {outlook_report(*run, outlook),
                      call.text("--via").empty() ? next_steps(call, *run, outlook) : general_steps(call)});
    } else {
        parts.insert(parts.end(), {exec::policy_sentences(policy) + "\n", general_steps(call)});
    }
    return {call.json() ? printed(document) : joined(parts, "\n"),
            tuning.trouble.empty() ? Exit::ok : Exit::failed};
}

std::vector<Parameter> tune_parameters() {
    std::vector<Parameter> parameters = remote_parameters();
    parameters.insert(parameters.begin(),
                      {{"RUN", "", "A profile's id, or `last`; without one, everyday calls are measured"},
                       {"--time", "SECONDS", "The longest that it may measure [60]"},
                       {"--devices", "LIST", "The CPU and one accelerator; by default the first GPU"},
                       {"-o,--output", "FILE", "Also write the policy, for exec --policy"}});
    return parameters;
}

} // namespace

bool names_profile(Call& call) {
    return call.has("RUN") &&
           call.store().summary(call.run_id(call.text("RUN"))).workload == profile_workload;
}

Answer predict_program(Call& call) {
    std::vector<std::string> others{"--sizes", "--curve", "--workload", "--precision", "--memory"};
    for (const whatif::Knob& knob : whatif::knobs()) {
        others.push_back("--" + knob.key);
    }
    for (const std::string& flag : others) {
        if (call.has(flag)) {
            throw InputError(flag + " does not apply to a profile; it takes --card and --device");
        }
    }
    const Run run = call.store().load(call.run_id(call.text("RUN")));
    const std::vector<whatif::Card> cards = cards_asked(call, "--card");
    const Hardware hardware = hardware_or_host();
    const std::vector<std::string> devices =
        call.has("--device") ? exec::tuning_devices(hardware, {cpu_id, lower_case(call.text("--device"))})
                             : std::vector<std::string>();
    const exec::ProgramOutlook outlook = exec::outlook_of(call.store(), run, hardware, devices, cards);
    if (call.json()) {
        return {printed({{"id", run.id},
                         {"wall_s", exec::profile_in(run).wall_s},
                         {"prediction", outlook_json(outlook)}})};
    }
    return {joined({profiles::headline(exec::profile_in(run)) + "\n" + outlook_report(run, outlook),
                    call.has("--device") ? "" : next_steps(call, run, outlook)},
                   "\n")};
}

std::string profile_report(const Run& run, bool all_shapes) {
    const Profile& profile = exec::profile_in(run);
    return routines_report(profile, all_shapes ? profile.calls.size() : usual_shapes);
}

Answer compare_profiles(Call& call, const std::vector<RunId>& ids) {
    if (call.has("--fail-on-slowdown")) {
        throw InputError("a profile is one run of a program, which cannot rule out a slowdown");
    }
    std::vector<profiles::Account> accounts;
    Json runs = Json::array();
    for (const RunId id : ids) {
        const Run run = call.store().load(id, db::Timelines::skip);
        accounts.push_back({fmt::format("run {}", id), exec::profile_in(run)});
        runs.push_back({{"id", id}});
        profiles::put_routines(runs.back(), accounts.back());
    }
    return {call.json() ? printed({{"baseline", ids.front()}, {"profiles", runs}})
                        : terminal_text(profiles::routines_table(accounts))};
}

std::vector<Command> program_commands() {
    return {
        {"profile",
         "Run a program, store where its BLAS and LAPACK time goes, and predict what a GPU would gain",
         {{"PROGRAM", "", "The program and its arguments, after --", Parameter::Count::rest},
          {"--name", "TEXT", "Of the run; by default the command"},
          {"--card", "LIST", "Also predict it with these cards of the catalogue or of yours, or `all`"}},
         {"profile -- python script.py", "profile --card 'RTX 4090,V100' -- ./solver input.dat"},
         profile_command},
        {"tune",
         "Make the policy for exec: measure everyday calls, or those that carry a profiled program's time",
         tune_parameters(),
         {"tune", "tune last", "tune 12 --time 300 -o policy.json"},
         tune_command},
    };
}

} // namespace splitpoint::cli
