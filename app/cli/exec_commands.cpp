#include "app/cli/arguments.hpp"
#include "app/cli/manual.hpp"
#include "app/cli/plan_from.hpp"
#include "app/cli/watch.hpp"
#include "app/services/exec/calibration_watch.hpp"
#include "app/services/exec/derive.hpp"
#include "app/services/exec/shared_board.hpp"
#include "app/services/exec/summary.hpp"
#include "app/services/exec/tallied.hpp"
#include "app/services/session/remote.hpp"
#include "app/services/session/session.hpp"
#include "engine/core/files/atomic_file.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/limits.hpp"
#include "engine/results/profile/tables.hpp"
#include "engine/results/profile/words.hpp"
#include "engine/results/tables/print.hpp"

#include <fmt/core.h>

namespace splitpoint::cli {
namespace {

const Parameter methods_parameter{
    "--methods", "LIST", "native,emulated lets accelerators emulate f64 where runs found that faster"};
const Parameter accuracy_parameter{"--accuracy", "X",
                                   "Of emulation, from 1e-15 to 1e-2; as native if not given"};

/// Throws NoPolicy. The command that it then advises is for the same devices and machine.
exec::Policy stored_policy(Call& call, const Hardware& hardware, const std::vector<std::string>& devices) {
    const std::optional<double> emulation = emulation_asked(call);
    try {
        exec::Policy policy = exec::derive_policy(call.store(), hardware, devices, emulation);
        if (emulation && !exec::emulates(policy) && !call.has("--quiet")) {
            tell(fmt::format("splitpoint: nothing is emulated, as no stored run shows that it pays; measure "
                             "with `splitpoint-cli find --memory pageable --sizes 4096,8192{}`",
                             exec::emulation_flags(emulation)));
        }
        return policy;
    } catch (const exec::NoRuns& lack) {
        throw exec::NoRuns(lack.left_out(),
                           (call.has("--db") ? " --db " + shell_word(call.text("--db")) : "") +
                               (devices.empty() ? "" : " --devices " + shell_word(joined(devices, ","))) +
                               remote_flags({call.text("--via"), call.text("--remote-dir")}));
    }
}

/// A job whose home folder is absent or read-only must still run, unless it named the database itself.
void open_database(Call& call) {
    try {
        call.store();
    } catch (const std::exception& error) {
        if (call.has("--db")) {
            throw;
        }
        throw exec::NoPolicy(error.what());
    }
}

/// Throws NoPolicy where the program can run all the same.
exec::Policy policy_for_program(Call& call) {
    std::vector<std::string> devices = parse_devices(call.text("--devices"));
    if (call.has("--force")) {
        const Shares shares = call.has("--share") ? parse_shares(call.text("--share")) : Shares{1};
        const Hardware hardware = detect_hardware();
        exec::Policy policy = exec::forced_policy(devices.empty() ? hardware.default_devices : devices,
                                                  shares, emulation_asked(call));
        if (const auto misfit = exec::misfit_of(policy, hardware)) {
            throw InputError(*misfit);
        }
        return policy;
    }
    const bool from_file = call.has("--policy");
    if (!from_file) {
        open_database(call);
    }
    exec::Policy policy = from_file ? exec::read_policy(call.text("--policy"))
                                    : stored_policy(call, detect_hardware(), devices);
    if (const auto misfit = from_file ? exec::misfit_of(policy, detect_hardware()) : std::nullopt) {
        throw exec::NoPolicy(*misfit);
    }
    if (std::ranges::none_of(policy.rules, [&](const exec::Rule& rule) { return policy.offloads(rule); })) {
        throw exec::NoPolicy("the CPU alone is the choice at every size of the policy");
    }
    return policy;
}

void instruct(offload::Board& board, Call& call) {
    if (call.has("--device-memory")) {
        board.orders.device_memory_bytes = parse_bytes(call.text("--device-memory"));
        if (board.orders.device_memory_bytes < limits::least_device_memory_bytes) {
            throw InputError("--device-memory must be at least " +
                             format_bytes(limits::least_device_memory_bytes));
        }
    }
    board.orders.fixed_shares = call.has("--force");
    try {
        exec::post_policy(policy_for_program(call), board.orders);
    } catch (const exec::NoPolicy& lack) {
        board.no_policy.say(printable(lack.what()).c_str());
    } catch (const WorkerError& error) {
        board.failure.say(printable(error.what()).c_str());
    }
}

void tell_summary(const exec::Summary& summary, const exec::Ending& ending,
                  const std::optional<Profile>& before) {
    if (ending.signal != 0) {
        tell("splitpoint: " + exec::ending_text(ending));
    }
    for (const std::string& line : exec::summary_lines(summary)) {
        tell("splitpoint: " + line);
    }
    if (before) {
        const std::array accounts{profiles::Account{"profiled", *before}, summary.account};
        std::fputs(("\n" + terminal_text(profiles::routines_table(accounts)) + "\n").c_str(), stderr);
        tell(profiles::before_and_after(*before, summary.account));
    }
}

Answer exec_command(Call& call) {
    call.forbid_together("--policy", "--force");
    call.forbid_together("--policy", "--devices");
    call.forbid_together("--policy", "--methods");
    emulation_asked(call); // So that bad values are refused whatever becomes of the policy.
    if (call.has("--share") && !call.has("--force")) {
        throw InputError("--share belongs to --force; otherwise the policy has the shares");
    }
    std::optional<formats::AtomicFile> sizes;
    if (call.has("--write-sizes")) {
        call.protect_database(call.text("--write-sizes"));
        sizes.emplace(call.text("--write-sizes"));
    }
    std::optional<Profile> before;
    if (call.has("--against")) {
        const Run profiled = call.store().load(call.run_id(call.text("--against")), db::Timelines::skip);
        before = exec::profile_in(profiled);
    }
    const exec::SharedBoard board(std::filesystem::read_symlink("/proc/self/exe").parent_path());
    instruct(*board, call);

    const exec::Ending ending = [&] {
        const exec::CalibrationWatch watch(*board, [&](const std::string& news) {
            if (!call.has("--quiet")) {
                tell("splitpoint: " + news);
            }
        });
        return exec::run_program(call.all("PROGRAM"), board.environment(),
                                 call.json() ? exec::Output::to_standard_error : exec::Output::inherited);
    }();
    const exec::Summary summary = exec::summary_of(*board, ending);
    if (!call.has("--quiet")) {
        tell_summary(summary, ending, before);
    }
    if (sizes) {
        sizes->write(exec::size_list(summary));
        sizes->commit();
    }
    return {call.json() ? exec::summary_document(summary, before ? &*before : nullptr) : "",
            static_cast<Exit>(ending.status)};
}

std::string policy_report(const exec::Policy& policy) {
    return terminal_text(exec::rules_table(policy)) + "\n" + exec::policy_sentences(policy) + "\n";
}

Answer policy_command(Call& call) {
    const std::vector<std::string> devices = parse_devices(call.text("--devices"));
    const std::string name = call.text("--output");
    std::optional<formats::AtomicFile> file;
    if (call.has("--output") && name != "-") {
        call.protect_database(name);
        file.emplace(name);
    }
    const Hardware hardware = detect_hardware(Watch(call).options());
    const exec::Policy policy = stored_policy(call, hardware, devices);
    if (file) {
        file->write(exec::policy_text(policy));
        file->commit();
    }
    return {call.json() || name == "-" ? exec::policy_text(policy) : policy_report(policy)};
}

std::vector<Parameter> policy_parameters() {
    std::vector<Parameter> parameters = remote_parameters();
    parameters.insert(
        parameters.begin(),
        {{"-o,--output", "FILE", "Write it as JSON, for exec --policy; - for standard output"},
         {"--devices", "LIST", "Go by runs on these devices; else on those that were the fastest"},
         methods_parameter,
         accuracy_parameter});
    return parameters;
}

/// These two print a file for another program, which is no JSON.
Answer verbatim(const Call& call, std::string text) {
    if (call.json()) {
        throw InputError("this command has no JSON form");
    }
    return {std::move(text)};
}

} // namespace

std::vector<Command> exec_commands() {
    return {
        {"exec",
         "Run a program with its large calls of BLAS and LAPACK on the GPU, as stored runs advise",
         {{"PROGRAM", "", "The program and its arguments, after --", Parameter::Count::rest},
          {"--policy", "FILE", "From `policy -o FILE`; else it is made from the trusted stored runs"},
          {"--devices", "LIST", "Go by runs on these devices, such as cpu,cuda:1; with --force, use them"},
          methods_parameter,
          accuracy_parameter,
          {"--against", "RUN", "Show the program's times beside those of this profile"},
          {"--device-memory", "BYTES", "The most to take of each accelerator's memory, such as 4GiB"},
          {"--write-sizes", "FILE", "List the sizes of the program's products, for --sizes @FILE"},
          {"--force", "", "Send every call through the engine, however small, to test a program"},
          {"--share", "SHARE", "With --force: the second device's share; 1 unless given"}},
         {"exec -- python script.py", "exec --write-sizes shapes.txt -- ./solver input.dat",
          "exec --policy policy.json -- python script.py"},
         exec_command},
        {"policy",
         "Show or export the sizes and shares that exec takes from the trusted stored runs",
         policy_parameters(),
         {"policy", "policy -o policy.json", "policy --via 'ssh gpubox' -o gpubox.json"},
         policy_command},
        {"manual",
         "Print the manual page, in the format that man reads",
         {},
         {"manual | man -l -"},
         [](Call& call) { return verbatim(call, manual_page(all_commands())); }},
        {"completion",
         "Print the script that makes a shell complete commands and options",
         {{"SHELL", "", "bash, zsh or fish", Parameter::Count::required}},
         {"completion bash > ~/.local/share/bash-completion/completions/splitpoint-cli"},
         [](Call& call) { return verbatim(call, completion_script(all_commands(), call.text("SHELL"))); }},
    };
}

} // namespace splitpoint::cli
