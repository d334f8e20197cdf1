#include "app/cli/command.hpp"
#include "app/cli/documents.hpp"
#include "app/cli/grid_runs.hpp"
#include "app/cli/plan_from.hpp"
#include "app/cli/reports.hpp"
#include "app/cli/watch.hpp"
#include "app/services/queue/machine_locks.hpp"
#include "app/services/queue/shortfall.hpp"
#include "app/services/session/multiply.hpp"
#include "app/services/session/resume.hpp"
#include "engine/core/grid/grid_text.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/presets/presets.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/limits.hpp"
#include "engine/results/formats/export.hpp"
#include "engine/results/tables/print.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::cli {
namespace {

Answer measured(const Call& call, const Run& run, const std::string& trouble) {
    if (!trouble.empty()) {
        tell(fmt::format("Run {}: {}", run.id, trouble));
    }
    if (!why_not_resumable(run)) {
        tell(fmt::format("To finish it: splitpoint-cli resume {}", run.id));
    }
    return {call.json() ? formats::run_document(run) : run_report(run, Detail::results),
            trouble.empty() ? Exit::ok : Exit::failed};
}

/// `usual` is where to measure without --via.
Answer measure(Call& call, Grid grid, const Remote& usual = {}) {
    call.forbid_together("--queue", "--dry-run");
    call.forbid_together("--queue", "--estimate");
    grid = completed_grid(std::move(grid), call);
    const Plan& plan = grid.plan;
    const Remote remote = remote_options(call).remote.value_or(usual);
    const bool single = grid.axes.empty();
    if (plan.goal != Goal::sweep && plan.goal != Goal::find &&
        (!single || call.has("--queue") || call.has("--estimate"))) {
        throw InputError(
            fmt::format("lists, --queue and --estimate are for sweeps and searches, and this plan's "
                        "goal is {}",
                        name_of(plan.goal)));
    }
    if (call.has("--save-plan")) {
        call.protect_database(call.text("--save-plan"));
        write_grid_file(grid, call.text("--save-plan"));
    }
    if (call.has("--estimate") || (call.has("--dry-run") && !single)) {
        return preview_grid(call, grid, remote);
    }
    if (call.has("--dry-run")) {
        return {call.json() ? plan_document(plan, remote) : plan_report(plan, remote)};
    }
    if (!single || call.has("--queue")) {
        return queue_grid(call, grid, remote);
    }
    db::Store& store = call.store();
    const Run run = [&] {
        Watch watch(call);
        SessionOptions options = watch.options();
        options.remote = remote;
        const auto turn = wait_for_turn(store, options);
        return run_plan(store, plan, options);
    }();
    if (run.id == 0) {
        throw WorkerError("stopped before the run began; nothing was stored");
    }
    return measured(call, run, shortfall(run, run.status, run.message, 0));
}

/// Calls `add` with the options of a session that adds points to the run, when the queue lets it.
template <class Add>
Extended add_to_run(Call& call, RunId id, Add add) {
    Watch watch(call);
    const auto turn = wait_for_turn(call.store(), id, watch.options());
    return add(watch.options());
}

Answer run_command(Call& call) {
    return measure(call, starting_grid(call));
}

Answer find_command(Call& call) {
    Grid grid = starting_grid(call);
    grid.plan.goal = Goal::find;
    grid.plan.shares.clear();
    return measure(call, grid);
}

Answer rerun_command(Call& call) {
    const Run run = call.store().load(call.run_id(call.text("RUN")), db::Timelines::skip);
    if (run.profile) {
        throw InputError(
            fmt::format("run {0} holds a profile, whose command is never run unseen; `show {0}` has it, "
                        "to give to `profile --`",
                        run.id));
    }
    if (!run.hardware) {
        throw InputError(
            fmt::format("run {} came from a table, which does not say how to measure it", run.id));
    }
    Plan plan = run.plan;
    plan.name = run.annotation.name;
    if (!plan.a_file.empty()) {
        plan.sizes.clear();
    }
    if (call.has("--devices") || call.has("--via") ||
        !run.source.empty()) { // The count was chosen for other devices.
        plan.threads = 0;
    }
    return measure(call, {plan}, run.remote.value_or(Remote{}));
}

std::vector<Shares> shares_in_range(const Call& call) {
    const std::string range = call.text("--range");
    const Shares ends = parse_shares(range);
    if (ends.size() != 2 || ends[0] >= ends[1]) {
        throw InputError(
            fmt::format("{} is not a range of shares; write LOW:HIGH, such as 90%:100%", in_quotes(range)));
    }
    if (!call.has("--count")) {
        return shares_between(ends[0], ends[1]);
    }
    return shares_between(ends[0], ends[1],
                          static_cast<int>(parse_integer(call.text("--count"), "count", 1, limits::shares)));
}

Answer refine_command(Call& call) {
    Extension extension{parse_sizes(call.text("--sizes")), parse_share_list(call.text("--shares"))};
    if (call.has("--range")) {
        std::ranges::move(shares_in_range(call), std::back_inserter(extension.shares));
    }
    call.forbid_together("--settle", "--shares");
    call.forbid_together("--settle", "--range");
    if (extension.shares.empty() && !call.has("--settle")) {
        throw InputError("say what to add, with --shares, --range or --settle");
    }
    const RunId id = call.run_id(call.text("RUN"));
    const Extended added = add_to_run(call, id, [&](const SessionOptions& options) {
        return extend_run(call.store(), id, extension, options);
    });
    return measured(call, added.run, shortfall(added.run, added.status, added.message, added.first_point_id));
}

Answer resume_command(Call& call) {
    const RunId id = call.run_id(call.text("RUN"));
    const Extended rest = add_to_run(
        call, id, [&](const SessionOptions& options) { return resume_run(call.store(), id, options); });
    return measured(call, rest.run, shortfall(rest.run, rest.status, rest.message, 0));
}

Answer multiply_command(Call& call) {
    Plan plan = with_flags({}, call);
    plan.a_file = call.text("A");
    plan.b_file = call.text("B");
    plan.output_file = call.text("--output");
    call.protect_database(plan.output_file);
    db::Store& store = call.store();
    const MultiplyOutcome product = [&] {
        Watch watch(call);
        const auto turn = wait_for_turn(store, watch.options());
        return multiply_files(store, plan, watch.options());
    }();
    // The worker finds a bad value only as it reads the matrices, and a reader's refusal begins with its
    // file.
    for (const std::string& file : {product.plan.a_file, product.plan.b_file}) {
        if (product.status == RunStatus::failed && product.message.starts_with(file + ": ")) {
            throw InputError(product.message);
        }
    }
    const bool done = product.status == RunStatus::done;
    if (!done) {
        tell(joined({fmt::format("The product {}", product.status == RunStatus::failed
                                                       ? "failed"
                                                       : fmt::format("was {}", name_of(product.status))),
                     product.message},
                    ": "));
    }
    return {call.json() ? product_document(product) : product_report(product),
            done ? Exit::ok : Exit::failed};
}

Answer devices_command(Call& call) {
    const Hardware hardware = detect_hardware(Watch(call).options());
    return {call.json() ? hardware_document(hardware) : hardware_report(hardware)};
}

Answer presets_command(Call& call) {
    const std::vector<Preset> offered = presets(detect_hardware(Watch(call).options()));
    tables::Table table{.columns = {{"preset"}, {"sizes here"}, {"what it shows"}}};
    for (const Preset& preset : offered) {
        table.add({preset.id, spell_sizes(preset.plan.sizes), preset.description});
    }
    return {call.json() ? presets_document(offered) : terminal_text(table)};
}

std::vector<Parameter> multiply_parameters() {
    std::vector<std::string> without{"sizes",  "strategy", "steps", "chunks", "samples", "tolerance",
                                     "budget", "reuse",    "a",     "b",      "name"};
    for (const WorkloadOption* option : workload_options()) {
        if (!option->in_multiply) {
            without.emplace_back(option->key);
        }
    }
    return plan_parameters(without);
}

} // namespace

std::vector<Command> measuring_commands() {
    using Count = Parameter::Count;
    const auto planning =
        before(grid_parameters(),
               before({{"--save-plan", "FILE", "Also write the plan to a file"},
                       {"--dry-run", "", "Check the plan and count its points, without measuring"},
                       {"--estimate", "",
                        "As --dry-run, but look at the machine too, and say how long it would take"},
                       {"--queue", "", "Add to the queue and return at once; `queue start` measures it"}},
                      remote_parameters()));
    const auto fresh = before(starting_parameters(), planning);
    return {
        {"devices",
         "List a machine's devices, and why any back end is unavailable",
         remote_parameters(),
         {"devices --json", "devices --via 'ssh gpubox'"},
         devices_command},
        {"presets",
         "List the ready-made plans",
         remote_parameters(),
         {"presets", "run --preset sweep"},
         presets_command},
        {"run",
         "Measure every listed share and store the run",
         fresh,
         {"run --sizes 1024,2048 --devices cpu,cuda:0 --steps 16",
          "run --sizes 4096 --shares 1 --strategy static,plain,cublasxt",
          "run --sizes 8192 --shares 1 --methods native,emulated --strategy static,cublas-emulated",
          "run --sizes 8192 --strategy dynamic --chunks 16,64 --memory pageable",
          "run --sizes 2048 --devices cpu,cuda:0,cuda:1 --shares 0:0.5:0.5,0.1:0.6:0.3",
          "run --sizes 4096 --precision f32,f64 --memory pinned,pageable --threads 1:16",
          "run plan.json --precision f32", "run --sizes 4096 --via 'srun --gres=gpu:1'"},
         run_command},
        {"find",
         "Search for the best share between two devices",
         fresh,
         {"find --sizes 4096", "find --sizes 4096 --devices cpu,cuda:0/2,8,32",
          "find --sizes 4096,8192,16384 --methods native,emulated",
          "find --sizes @shapes.txt --precision f32"},
         find_command},
        {"refine",
         "Add more shares to a stored run, or the samples that settle an unclear answer",
         before({run_parameter(),
                 {"--shares", "LIST", "Shares to add"},
                 {"--range", "LOW:HIGH", "Add evenly spaced shares between these two"},
                 {"--count", "N", "How many for --range [7]"},
                 {"--settle", "", "Sample the leading points of each unclear size again, for up to a minute"},
                 {"--sizes", "LIST", "Only at these of the run's sizes"}},
                remote_parameters()),
         {"refine last --range 15/16:1", "refine 12 --shares 98%,99% --sizes 4096", "refine last --settle"},
         refine_command},
        {"resume",
         "Finish a stopped or interrupted run, on the machine that it began on",
         before({run_parameter()}, remote_parameters()),
         {"resume last", "resume 12 --via 'ssh -p 2222 gpubox'"},
         resume_command},
        {"rerun",
         "Measure a stored run's plan again, as a new run",
         before({run_parameter()}, planning),
         {"rerun baseline --name 'new driver'", "rerun 12 --precision f32"},
         rerun_command},
        {"multiply",
         "Multiply two matrix files, with the stored best split if there is one",
         before({{"A", "", "A .npy, .npz, .mtx, .mat or text file, or FILE:NAME for one of several",
                  Count::required},
                 {"B", "", "Likewise", Count::required},
                 {"-o,--output", "FILE", "The result, as .npy or .mtx", Count::required}},
                multiply_parameters()),
         {"multiply a.npy b.npy -o c.npy", "multiply data.mat:A data.mat:B -o c.npy",
          "multiply a.npy b.npy -o c.npy --methods native,emulated --accuracy 1e-8",
          "multiply a.mtx b.mtx -o c.mtx --devices cpu,cuda:0 --shares 90%"},
         multiply_command},
    };
}

} // namespace splitpoint::cli
