#include "app/services/exec/tallied.hpp"

#include "app/services/exec/reasons.hpp"
#include "engine/core/protocol/routines.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/version.hpp"
#include "engine/results/profile/words.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <map>

namespace splitpoint::exec {
namespace {

/// Empty for CallKind::nowhere.
std::string routine_name(std::size_t row, std::size_t type) {
    if (row >= offload::routines.size() || type >= offload::routine_types.size()) {
        return "";
    }
    return offload::type_letters[type] +
           std::string(offload::routines[row].name(offload::routine_types[type]));
}

struct FatedCalls {
    CallGroup calls;
    offload::Fate fate = offload::Fate::stayed;
};

/// Without the threads' lanes. The most seconds first.
std::vector<FatedCalls> groups_in(const offload::Tally& tally) {
    std::map<std::tuple<std::string, std::string, Shape, bool, offload::Fate>, FatedCalls> merged;
    using Counts = std::span<const offload::Count>;
    for (const Counts set :
         {Counts(tally.small.counts), Counts(tally.large.counts), Counts(tally.shapeless.counts)}) {
        for (const offload::Count& count : set) {
            const offload::CallKind kind = count.kind;
            const std::string name = count.calls > 0 ? routine_name(kind.routine, kind.type) : "";
            if (name.empty()) {
                continue;
            }
            const CallGroup like{name,
                                 offload::routine_types[kind.type],
                                 {count.sides[0], count.sides[1], count.sides[2]},
                                 kind.vectors,
                                 routine_name(kind.within, kind.within_type)};
            CallGroup& calls = merged
                                   .try_emplace({name, like.within, like.shape, like.vectors, kind.fate},
                                                FatedCalls{like, kind.fate})
                                   .first->second.calls;
            calls.count += count.calls;
            calls.seconds += count.seconds;
            calls.flops += count.flops;
        }
    }
    std::vector<FatedCalls> groups;
    groups.reserve(merged.size());
    for (auto& [key, group] : merged) {
        groups.push_back(std::move(group));
    }
    std::ranges::stable_sort(groups, std::greater{},
                             [](const FatedCalls& group) { return group.calls.seconds; });
    return groups;
}

/// Brief calls do not note when they ran, and are taken to have run beside no other.
double busy_seconds(const offload::Board& board, const Profile& profile) {
    const offload::Tally& tally = board.tally;
    const double all_s = profiles::call_seconds(profile);
    const double covered_s = tally.covered_s + (tally.running > 0 ? offload::clock_s() : 0);
    // A call that waits for a device to be set up is running too.
    const double watched_s = std::clamp(covered_s - board.setup_s, 0.0, tally.watched_s.load());
    const double busy_s = std::min(all_s - tally.watched_s + watched_s, all_s);
    return std::clamp(busy_s, 0.0, profile.wall_s);
}

} // namespace

profiles::Account account_of(const offload::Board& board, const Ending& ending) {
    profiles::Account account{"under exec", {.exit_status = ending.status, .wall_s = ending.wall_s}};
    for (auto& [calls, fate] : groups_in(board.tally)) {
        account.reasons.push_back(reason_of(fate, board.orders, calls));
        account.profile.calls.push_back(std::move(calls));
    }
    account.profile.busy_s = busy_seconds(board, account.profile);
    // Several processes may have set up their devices at once.
    account.setup_s = std::min(board.setup_s.load(), ending.wall_s - account.profile.busy_s);
    return account;
}

Run run_of(Profile profile, const Ending& ending, const Hardware& hardware, const std::string& name) {
    constexpr std::size_t longest_name = 80;
    std::string title = name.empty() ? printable(profiles::command_text(profile)) : name;
    if (name.empty() && title.size() > longest_name) {
        std::size_t end = longest_name;
        while (end > 0 && (title[end] & 0xC0) == 0x80) { // Not within a letter.
            --end;
        }
        title = title.substr(0, end) + "…";
    }
    const double wall_s = profile.wall_s;
    const std::time_t started = std::time(nullptr) - std::llround(wall_s);
    return {.started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(started)),
            .duration_s = wall_s,
            .status = ending.status == 0 ? RunStatus::done : RunStatus::failed,
            .message = ending.status == 0 ? "" : ending_text(ending),
            .version = std::string(product_version()),
            .annotation = {.name = title},
            .plan = {.name = title, .workload = profile_workload, .devices = {cpu_id}},
            .hardware = hardware,
            .profile = std::move(profile)};
}

const Profile& profile_in(const Run& run) {
    if (!run.profile) {
        throw InputError(
            fmt::format("run {} holds no profile; `splitpoint-cli profile -- PROGRAM` makes one", run.id));
    }
    return *run.profile;
}

} // namespace splitpoint::exec
