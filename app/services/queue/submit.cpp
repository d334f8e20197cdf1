#include "app/services/queue/submit.hpp"

#include "app/services/queue/machine_locks.hpp"
#include "app/services/queue/runner.hpp"
#include "app/services/session/conversation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>

namespace splitpoint {
namespace {

std::string title_of(const Plan& plan) {
    if (!plan.name.empty()) {
        return plan.name;
    }
    constexpr std::size_t most_listed = 3;
    std::string sizes =
        plan.sizes.size() > most_listed ? counted(plan.sizes.size(), "size") : spell_sizes(plan.sizes);
    if (!plan.a_file.empty()) {
        sizes = std::filesystem::path(plan.a_file).filename().string();
    }
    return joined({plan.goal == Goal::find ? "find" : "", plan.workload, sizes}, " ");
}

} // namespace

Hardware hardware_to_plan_for(const db::Queue& queue, const SessionOptions& options) {
    const Remote remote = options.remote.value_or(Remote{});
    for (const db::QueueEntry& entry : queue.entries()) {
        if (entry.state == db::EntryState::running && entry.machine.remote == remote &&
            is_within_reach(entry)) {
            return queue.hardware_of(entry);
        }
    }
    return detect_hardware(options);
}

std::vector<db::QueueEntry> submit(db::Queue& queue, Grid grid, Estimator& estimator, const Remote& remote) {
    if (grid.plan.goal != Goal::sweep && grid.plan.goal != Goal::find) {
        throw InputError(fmt::format("the queue takes sweeps and searches, and this plan's goal is {}",
                                     name_of(grid.plan.goal)));
    }
    // Another program, in another folder, may take the entries.
    grid.plan = anchored(std::move(grid.plan));
    db::Submission submission;
    submission.title = title_of(grid.plan);
    submission.machine = {remote.via.empty() ? this_host() : estimator.hardware().host, remote};
    submission.hardware = estimator.hardware();
    for (const Estimate& estimate : estimator.estimates_of(grid)) {
        submission.estimates_s.push_back(estimate.seconds);
    }
    submission.grid = std::move(grid);
    return queue.add(submission);
}

} // namespace splitpoint
