#include "engine/results/analysis/method_words.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::analysis {
namespace {

/// Methods that only say which device does what are all the same on one device. A point without finishing
/// times, as a CSV gives it, may have had help that its shares do not show.
bool method_is_moot(const Plan& plan, const Point& point) {
    const WorkloadKind* kind = find_kind(plan.workload);
    return kind != nullptr && std::ranges::any_of(kind->methods, &MethodTraits::hybrid) &&
           sole_device(point) &&
           std::ranges::any_of(point.work, [](const DeviceWork& work) { return work.finish_s > 0; });
}

/// "is 1.3x faster than cuSOLVER"
std::string standing_against(const Point& ours, const Point& rival, std::string_view name) {
    const Ratio gain = ratio_of(measured(rival), measured(ours));
    if ((gain.interval && gain.interval->low <= 1 && gain.interval->high >= 1) ||
        (gain.value < least_gain && gain.value > 1 / least_gain)) {
        return fmt::format("cannot be told from {}", name);
    }
    return gain.value > 1 ? fmt::format("is {} faster than {}", factor_text(gain.value), name)
                          : fmt::format("is {} slower than {}", factor_text(1 / gain.value), name);
}

/// Emulation does other arithmetic than its rate counts, but no less, and is no other algorithm.
bool saves_arithmetic(const Plan& plan, const Point& point) {
    return point.setting.method != Method::emulated && is_shortcut(plan, point.setting.method);
}

/// The fastest point that does the whole arithmetic on this device alone; null if there is none.
const Point* without_shortcut(const Run& run, const Contest& contest, std::optional<int> device) {
    const Point* fastest = nullptr;
    for (const Point* point : contest.candidates) {
        if (device && sole_device(*point) == device && !saves_arithmetic(run.plan, *point)) {
            keep_faster(fastest, *point);
        }
    }
    return fastest;
}

/// The best point of each method. `note` follows the word "emulation".
std::string both_methods(const Run& run, const Point& native, const Point& emulated,
                         const std::string& note) {
    const std::string native_way = division_phrase(run, native);
    const std::string emulated_way = division_phrase(run, emulated);
    const std::string native_time = format_seconds(measured(native).median_s);
    const std::string emulated_time = format_seconds(measured(emulated).median_s);
    if (native_way == emulated_way) {
        return fmt::format("Native arithmetic takes {}, and emulation{} {}.", native_time, note,
                           emulated_time);
    }
    return fmt::format("Native arithmetic does best with {}, in {}, and emulation{} with {}, in {}.",
                       native_way, native_time, note, emulated_way, emulated_time);
}

} // namespace

std::string variant_phrase(const Plan& plan, const Point& point) {
    const Setting& setting = point.setting;
    std::vector<std::string> parts;
    if (setting.method == Method::emulated && method_that_ran(point) == Method::native) {
        parts.emplace_back("native arithmetic in place of emulation");
    } else if (setting.method != Method::none && !method_is_moot(plan, point)) {
        const MethodTraits* method = find_method(plan, setting.method);
        parts.push_back(method != nullptr ? method->title : std::string(name_of(setting.method)));
    }
    if (setting.block > 0 && plan.blocks.size() > 1) {
        parts.push_back(fmt::format("blocks of {}", setting.block));
    }
    return parts.empty() ? "" : " with " + listed(parts);
}

std::string division_phrase(const Run& run, const Point& point) {
    const Setting& setting = point.setting;
    if (setting.strategy == Strategy::dynamic) {
        return fmt::format("dynamic scheduling of {} chunks", setting.chunks);
    }
    if (const std::optional<int> device = sole_device(point)) {
        return device_phrase(run, *device) + " alone";
    }
    if (setting.shares.size() == 2) {
        return fmt::format("{} on {}", format_share(setting.shares[1]), device_phrase(run, 1));
    }
    return format_shares(setting.shares);
}

std::string subject_phrase(const Run& run, const Point& point) {
    return division_phrase(run, point) + variant_phrase(run.plan, point);
}

std::string_view baseline_phrase(const Plan& plan, Strategy strategy) {
    const WorkloadKind* kind = find_kind(plan.workload);
    const bool multiplies_matrices = kind == nullptr || kind->dimensions == 3;
    return strategy == Strategy::plain && multiplies_matrices ? "copy-multiply-copy"
                                                              : find_baseline(strategy)->title;
}

std::string emulation_clause(const Run& run, const Contest& contest, const Point& best) {
    if (!allows_emulation(run.plan)) {
        return "";
    }
    const auto [native, emulated] = best_of_each_method(contest);
    if (native == nullptr || emulated == nullptr) {
        return "";
    }
    // Where the best point emulated, the headline has named the accuracy already.
    const bool is_named = method_that_ran(best) == Method::emulated;
    return fmt::format("; emulation{} {}", is_named ? "" : accuracy_phrase(accuracy_of(run.plan)),
                       standing_against(*emulated, *native,
                                        &best == native && best.setting.method == Method::native
                                            ? "that"
                                            : "native arithmetic"));
}

std::string about_emulation(const Run& run, const Contest& contest) {
    std::vector<std::string> sentences;
    if (const auto [native, emulated] = best_of_each_method(contest); emulated != nullptr) {
        const bool is_whole = emulated_in(*emulated).value_or(Emulated{}).fraction > 1 - 1e-9;
        const std::string moduli = is_whole ? emulation_note(*emulated) : "";
        if (native != nullptr) {
            sentences.push_back(both_methods(run, *native, *emulated, moduli));
        }
        if (const std::string account = emulation_account(*emulated);
            !account.empty() && (native == nullptr || !is_whole)) {
            sentences.push_back(
                fmt::format("{} was {}.", native != nullptr ? "That point" : "The work", account));
        }
    }
    const Point* fallen_back = nullptr;
    for (const Point* point : contest.candidates) {
        if (point->setting.method != method_that_ran(*point)) {
            keep_faster(fallen_back, *point);
        }
    }
    if (fallen_back != nullptr) {
        sentences.push_back(fmt::format("Asked to emulate, {} was {}.", division_phrase(run, *fallen_back),
                                        emulation_account(*fallen_back)));
    }
    if (const Point* skipped = contest.skipped_emulation) {
        sentences.push_back(fmt::format("Emulation with {} was skipped: {}.", division_phrase(run, *skipped),
                                        printable(skipped->message)));
    }
    return joined(sentences, " ");
}

std::string against_methods(const Run& run, const Contest& contest, const Point& best) {
    std::map<Method, const Point*> fastest;
    for (const Point* point : contest.candidates) {
        const bool differs = point->setting.method != best.setting.method || method_is_moot(run.plan, best);
        if (differs && !method_is_moot(run.plan, *point)) {
            keep_faster(fastest[point->setting.method], *point);
        }
    }
    PointList others;
    for (const auto& entry : fastest) {
        // The verdict gives the best split already.
        if (entry.second != contest.split) {
            others.push_back(entry.second);
        }
    }
    std::ranges::sort(others, {}, [](const Point* point) { return measured(*point).median_s; });
    std::vector<std::string> parts;
    parts.reserve(others.size());
    for (const Point* other : others) {
        parts.push_back(fmt::format("{} takes {}", subject_phrase(run, *other),
                                    format_seconds(measured(*other).median_s)));
    }
    return parts.empty() ? ""
                         : fmt::format("Against the best point's {}, {}.",
                                       format_seconds(measured(best).median_s), listed(parts));
}

std::string tied_blocks(const Contest& contest, const Point& best) {
    std::set<int> blocks;
    for (const Point* point : contest.candidates) {
        if (point->setting.block != best.setting.block && ties_with(*point, measured(best))) {
            blocks.insert(point->setting.block);
        }
    }
    std::vector<std::string> names(blocks.size());
    std::ranges::transform(blocks, names.begin(), [](int block) { return std::to_string(block); });
    return names.empty() ? "" : fmt::format("Blocks of {} cannot be told from the best.", listed(names));
}

std::string algorithm_against_hardware(const Run& run, const Contest& contest) {
    const std::vector<std::string>& devices = run.plan.devices;
    const auto cpu = static_cast<int>(std::ranges::find(devices, cpu_id) - devices.begin());
    const Point* clever = nullptr;
    const Point* strong = nullptr;
    for (const Point* point : contest.candidates) {
        const std::optional<int> device = sole_device(*point);
        if (device && (*device == cpu) == saves_arithmetic(run.plan, *point)) {
            keep_faster(*device == cpu ? clever : strong, *point);
        }
    }
    if (clever == nullptr || strong == nullptr) {
        return "";
    }
    return as_sentence(fmt::format("{} {}.", subject_phrase(run, *clever),
                                   standing_against(*clever, *strong, subject_phrase(run, *strong))));
}

std::string against_baselines(const Run& run, const Contest& contest, const Point& best) {
    std::vector<std::string> of_best;
    std::string sentences;
    for (const auto& [strategy, peer] : contest.peers) {
        const std::string_view name = baseline_phrase(run.plan, strategy);
        // A baseline takes no shortcut, so its equal is our own kernel on the same device.
        const Point* equal =
            saves_arithmetic(run.plan, best) ? without_shortcut(run, contest, sole_device(*peer)) : nullptr;
        if (equal == nullptr) {
            of_best.push_back(standing_against(best, *peer, name));
        } else {
            sentences += " " + as_sentence(fmt::format("{} {}.", subject_phrase(run, *equal),
                                                       standing_against(*equal, *peer, name)));
        }
    }
    if (!of_best.empty()) {
        return fmt::format("The best point {}.{}", listed(of_best), sentences);
    }
    return sentences.empty() ? "" : sentences.substr(1);
}

} // namespace splitpoint::analysis
