#include "app/services/exec/summary.hpp"

#include "app/services/exec/policy.hpp"
#include "app/services/exec/reasons.hpp"
#include "app/services/exec/tallied.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/protocol/json.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/profile/json.hpp"
#include "engine/results/profile/words.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>

namespace splitpoint::exec {
namespace {

bool is_product(const CallGroup& calls) {
    return calls.name.substr(1) == "gemm";
}

Calls calls_of(const profiles::Account& account, Precision precision) {
    Calls sum{precision};
    for (std::size_t index = 0; const CallGroup& calls : account.profile.calls) {
        const bool offloaded = account.reasons[index++].empty();
        if (is_product(calls) && calls.precision == precision) {
            sum.count += calls.count;
            sum.flops += calls.flops;
            sum.offloaded += offloaded ? calls.count : 0;
            sum.offloaded_flops += offloaded ? calls.flops : 0;
            sum.offloaded_s += offloaded ? calls.seconds : 0;
        }
    }
    return sum;
}

void list_shapes(Summary& summary) {
    for (const CallGroup& calls : summary.account.profile.calls) {
        if (is_product(calls) && calls.flops > 0 && calls.shape == Shape()) {
            summary.has_all_shapes = false;
        } else if (is_product(calls) && calls.flops > 0) {
            summary.shapes.push_back(calls.shape);
        }
    }
    std::ranges::sort(summary.shapes, std::greater{},
                      [](const Shape& shape) { return std::pair(gemm_flops(shape), shape); });
    summary.shapes.erase(std::unique(summary.shapes.begin(), summary.shapes.end()), summary.shapes.end());
}

std::string timed_text(const Profile& profile, double seconds) {
    return fmt::format("{} ({} of the wall time)", format_seconds(seconds),
                       profiles::share_of_wall(profile, seconds));
}

std::string routine_line(const Profile& profile, const profiles::RoutineTotal& total) {
    return joined(
        {fmt::format("{}: {}, {} through Splitpoint, in {}", total.name, counted(total.count, "call"),
                     total.offloaded == 0 ? "none" : std::to_string(total.offloaded),
                     timed_text(profile, profiles::wall_factor(profile) * total.seconds)),
         stayed_text(total)},
        "; ");
}

} // namespace

Summary summary_of(const offload::Board& board, const Ending& ending) {
    Summary summary{.account = account_of(board, ending),
                    .emulated = {board.emulated.calls, board.emulated.flops, board.emulated_accuracy},
                    .setup_s = board.setup_s};
    for (const Precision precision : policy_precisions) {
        if (const Calls calls = calls_of(summary.account, precision); calls.count > 0) {
            summary.calls.push_back(calls);
        }
    }
    list_shapes(summary);
    const Profile& profile = summary.account.profile;
    for (const CallGroup& calls : profile.calls) {
        if (board.orders.rule_count > 0 && awaits_tuning(board.orders, calls)) {
            summary.unmeasured_s += calls.seconds;
        }
    }
    summary.unmeasured_s *= profiles::wall_factor(profile);
    const auto heed = [&](const char* code, const offload::Notice& notice) {
        if (notice.said) {
            const auto& text = notice.text;
            summary.warnings.push_back({code, {text.data(), strnlen(text.data(), text.size())}});
        }
    };
    heed("no-policy", board.no_policy);
    heed("device-failed", board.failure);
    heed("forked", board.forked);
    heed("no-memory", board.no_memory);
    heed("no-emulation", board.no_emulation);
    return summary;
}

std::vector<std::string> summary_lines(const Summary& summary) {
    constexpr std::size_t most_routines = 12;
    const Profile& profile = summary.account.profile;
    if (profile.calls.empty()) {
        return {
            "the program made no sgemm or dgemm call through a shared library, nor any other of level-3 BLAS "
            "or LAPACK"};
    }
    std::vector<std::string> lines{fmt::format("the program ran for {}, and spent {} in BLAS and LAPACK",
                                               format_seconds(profile.wall_s),
                                               timed_text(profile, profile.busy_s))};
    const std::vector<profiles::RoutineTotal> totals = routine_totals(summary.account);
    for (const profiles::RoutineTotal& total :
         std::span(totals).first(std::min(totals.size(), most_routines))) {
        lines.push_back(routine_line(profile, total));
    }
    if (totals.size() > most_routines) {
        lines.push_back(counted(totals.size() - most_routines, "other routine") +
                        " took less; --json lists all");
    }
    if (const EmulatedCalls& emulated = summary.emulated; emulated.count > 0) {
        lines.push_back(fmt::format("f64 was emulated{} in {}", accuracy_phrase(emulated.accuracy),
                                    counted(emulated.count, "call")));
    }
    if (const std::size_t count = summary.shapes.size(); count > 0) {
        lines.push_back(fmt::format("products of {}{} size{} {}", summary.has_all_shapes ? "" : "over ",
                                    count, count == 1 ? ":" : "s, the largest",
                                    format_shape(summary.shapes.front())));
    }
    if (summary.setup_s > 0) {
        lines.push_back("opening and calibrating devices took " +
                        timed_text(profile, summary.account.setup_s));
    }
    if (summary.unmeasured_s > 0.05 * profile.wall_s) {
        lines.push_back(fmt::format("the policy knows nothing like the calls that took {}; `splitpoint-cli "
                                    "profile` and then `tune last` measure them",
                                    timed_text(profile, summary.unmeasured_s)));
    }
    return lines;
}

std::string summary_document(const Summary& summary, const Profile* before) {
    Json json{{"exit_status", summary.account.profile.exit_status},
              {"calls", Json::array()},
              {"setup_s", summary.setup_s},
              {"sizes", Json::array()},
              {"all_sizes", summary.has_all_shapes},
              {"warnings", json_of(summary.warnings)}};
    for (const Calls& calls : summary.calls) {
        json["calls"].push_back({{"precision", name_of(calls.precision)},
                                 {"count", calls.count},
                                 {"flops", calls.flops},
                                 {"offloaded", calls.offloaded},
                                 {"offloaded_flops", calls.offloaded_flops},
                                 {"offloaded_s", calls.offloaded_s}});
    }
    if (const EmulatedCalls& emulated = summary.emulated; emulated.count > 0) {
        json["emulated"] = {
            {"count", emulated.count}, {"flops", emulated.flops}, {"accuracy", emulated.accuracy}};
    }
    for (const Shape& shape : summary.shapes) {
        json["sizes"].push_back({{"m", shape.m}, {"n", shape.n}, {"k", shape.k}});
    }
    profiles::put_routines(json, summary.account);
    if (before != nullptr) {
        profiles::put_routines(json["before"], {.profile = *before});
    }
    return dump_json(json, 2) + "\n";
}

std::string size_list(const Summary& summary) {
    std::string text =
        "# A program's products as M x N x K, the largest first. Measure them with --sizes @FILE\n";
    text += summary.has_all_shapes ? "" : "# It had more sizes than could be kept.\n";
    for (const Shape& shape : summary.shapes) {
        text += format_shape(shape) + "\n";
    }
    return text;
}

} // namespace splitpoint::exec
