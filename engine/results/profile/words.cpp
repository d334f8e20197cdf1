#include "engine/results/profile/words.hpp"

#include "engine/core/plan/command_line.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::profiles {

std::string command_text(const Profile& profile) {
    if (profile.command.size() == 3 && profile.command == shell_command(profile.command.back())) {
        return profile.command.back();
    }
    std::vector<std::string> words(profile.command.size());
    std::ranges::transform(profile.command, words.begin(), shell_word);
    return joined(words, " ");
}

std::vector<std::string> shell_command(const std::string& text) {
    return {"/bin/sh", "-c", text};
}

std::string share_of_wall(const Profile& profile, double seconds) {
    const double percent = profile.wall_s > 0 ? 100 * seconds / profile.wall_s : 0;
    if (percent < 0.1) {
        return seconds > 0 ? "<0.1%" : "0%";
    }
    if (percent > 99.9 && seconds < profile.wall_s) {
        return ">99.9%";
    }
    return fmt::format("{:.{}f}%", percent, percent < 9.95 || (percent >= 99.5 && percent < 100) ? 1 : 0);
}

std::string shape_text(const CallGroup& calls) {
    const auto& [m, n, k] = calls.shape;
    // format_shape takes a 0 for a dimension that the routine lacks.
    const std::string sides = calls.shape == Shape()        ? "others"
                              : m == 0 || (n == 0 && k > 0) ? "empty"
                                                            : format_shape(calls.shape);
    return calls.vectors ? sides + ", with vectors" : sides;
}

std::string headline(const Profile& profile) {
    const std::string start = "The program ran for " + format_seconds(profile.wall_s);
    if (profile.calls.empty()) {
        return start + ", and no call of level-3 BLAS or LAPACK was seen.";
    }
    return fmt::format("{}, and spent {} ({}) in BLAS and LAPACK.", start, format_seconds(profile.busy_s),
                       share_of_wall(profile, profile.busy_s));
}

std::vector<std::string> remarks(const Profile& profile) {
    std::vector<std::string> sentences;
    if (profile.exit_status != 0) {
        sentences.push_back(fmt::format("It ended with status {}, so it may not have done all of its work.",
                                        profile.exit_status));
    }
    if (profile.calls.empty()) {
        sentences.emplace_back("Work on vectors, a statically linked BLAS, and one that the program opens by "
                               "its own handle are not seen.");
    }
    if (wall_factor(profile) < 0.98) {
        sentences.push_back(fmt::format("Calls of several threads or processes overlapped, and add up to {}. "
                                        "Each is shown with its part of the wall time.",
                                        format_seconds(call_seconds(profile))));
    }
    return sentences;
}

std::string stayed_text(const RoutineTotal& total) {
    std::vector<std::string> parts;
    parts.reserve(total.stayed.size() + 1);
    for (const Stayed& stayed : total.stayed) {
        parts.push_back(stayed.count == total.count
                            ? stayed.reason
                            : fmt::format("{} on the CPU: {}", stayed.count, stayed.reason));
    }
    if (total.offloaded_inside > 0) {
        parts.push_back(counted(total.offloaded_inside, "call") + " inside it through Splitpoint");
    }
    return joined(parts, "; ");
}

std::string handling_text(const RoutineTotal& total) {
    if (total.offloaded == total.count) {
        return "through Splitpoint";
    }
    return joined(
        {total.offloaded > 0 ? fmt::format("{} through Splitpoint", total.offloaded) : "",
         (total.offloaded == 0 && total.stayed.size() == 1 ? "on the CPU: " : "") + stayed_text(total)},
        "; ");
}

std::string change_text(double before_s, double after_s) {
    // Single runs of a program differ by a few percent.
    constexpr double least_change = 1.05;
    const double ratio = std::max(before_s, after_s) / std::min(before_s, after_s);
    if (!(ratio >= least_change)) {
        return "about the same";
    }
    return fmt::format("{:.{}f}x {}", ratio, ratio < 2 ? 2 : 1, after_s < before_s ? "faster" : "slower");
}

std::string before_and_after(const Profile& before, const Account& after) {
    const double after_s = after.profile.wall_s;
    if (after.profile.exit_status != before.exit_status) {
        return fmt::format(
            "Under exec the program ended with status {} after {}, and before with status {}, so "
            "the times cannot be compared.",
            after.profile.exit_status, format_seconds(after_s), before.exit_status);
    }
    const std::string times = fmt::format("Under exec the program took {}, against {} before",
                                          format_seconds(after_s), format_seconds(before.wall_s));
    if (std::ranges::count(after.reasons, "") == 0) {
        return times + ". No call went through Splitpoint, so any difference has another cause.";
    }
    return fmt::format("{}: {}.", times, change_text(before.wall_s, after_s));
}

} // namespace splitpoint::profiles
