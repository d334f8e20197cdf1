#include "engine/results/analysis/compare.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/emulated.hpp"
#include "engine/results/analysis/contest.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/device_order.hpp"
#include "engine/results/analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace splitpoint::analysis {
namespace {

constexpr double least_change = 1.02;
constexpr double sameness = 1.05;

using SettingKey = std::tuple<CurveKey, int, std::vector<std::int64_t>>;

/// A run that lists no methods is native too.
Setting unmarked(Setting setting) {
    setting.method = setting.method == Method::native ? Method::none : setting.method;
    return setting;
}

/// Shares are rounded, so that 1/3 meets a table's 0.33333. A point that names no share counts as one device.
SettingKey setting_key(const Setting& setting) {
    std::vector<std::int64_t> shares;
    for (std::size_t device = 1; device < setting.shares.size(); ++device) {
        shares.push_back(std::llround(setting.shares[device] * 1e5));
    }
    return {curve_key(unmarked(setting)), setting.chunks, std::move(shares)};
}

/// Where a setting was measured again, the later point stands for it.
std::map<SettingKey, const Point*> latest_points(const Run& run) {
    std::map<SettingKey, const Point*> latest;
    for (const Point& point : run.points) {
        if (is_usable(point)) {
            const Point*& kept = latest[setting_key(point.setting)];
            kept = kept == nullptr || point.id > kept->id ? &point : kept;
        }
    }
    return latest;
}

bool is_one_machine(const Run& baseline, const Run& other) {
    return baseline.hardware && other.hardware && baseline.hardware->host == other.hardware->host &&
           baseline.hardware->cpu.model == other.hardware->cpu.model;
}

std::vector<PointChange> point_changes(const Run& baseline, const Run& other) {
    const auto later = latest_points(other);
    std::vector<PointChange> changes;
    for (const auto& [key, before] : latest_points(baseline)) {
        if (const auto after = later.find(key); after != later.end()) {
            const Ratio ratio = between_runs(*before, *after->second, is_one_machine(baseline, other));
            changes.push_back({before->setting, share_of(*before), measured(*before),
                               measured(*after->second), ratio, change_of(ratio)});
        }
    }
    std::ranges::stable_sort(changes, ByWork{},
                             [](const PointChange& change) { return change.setting.shape; });
    return changes;
}

std::int64_t count_broken(const Run& baseline, const Run& other) {
    const auto worked = latest_points(baseline);
    return std::ranges::count_if(other.points, [&](const Point& point) {
        return is_faulty(point.status) && worked.contains(setting_key(point.setting));
    });
}

/// A run of baselines alone is represented by the fastest of them.
Verdict optimum_of(const Shape& shape, const PointList& points) {
    Verdict verdict = judge(shape, Contest(points));
    if (!verdict.best) {
        const Point* fastest = nullptr;
        for (const Point* point : points) {
            keep_faster(fastest, *point);
        }
        verdict.best = fastest != nullptr ? std::optional(as_best(*fastest)) : std::nullopt;
    }
    return verdict;
}

bool is_among(const std::optional<double>& share, const std::optional<Interval>& range) {
    return share && range && *share >= range->low && *share <= range->high;
}

/// Whether the run cannot tell the other run's best setting from its own best.
bool accepts(const Verdict& verdict, const PointList& points, const Best& own, const Best& other) {
    if (unmarked(other.setting).method == unmarked(own.setting).method &&
        other.setting.block == own.setting.block) {
        return is_among(other.share, verdict.tied);
    }
    return std::ranges::any_of(points, [&](const Point* point) {
        return is_usable(*point) && setting_key(point->setting) == setting_key(other.setting) &&
               ties_with(*point, own.timing);
    });
}

std::string optimum_sentence(const OptimumChange& optimum) {
    const Setting before = unmarked(optimum.before.setting);
    const Setting after = unmarked(optimum.after.setting);
    const std::string from = format_setting(before);
    const std::string to = format_setting(after);
    std::string place;
    if (const bool emulates = asks_for_emulation(after);
        emulates != asks_for_emulation(before) && std::min(before.shares.size(), after.shares.size()) == 1) {
        place = fmt::format("The best point is {} emulated; its time went", emulates ? "now" : "no longer");
    } else if (before.shares.size() < 2 && before.chunks == 0 && before.series.empty() &&
               after.shares.size() < 2) {
        place = "The time went";
    } else if (from.empty() || to.empty() || before.shares.size() == 1 || after.shares.size() == 1) {
        place = "The best time went";
    } else if (optimum.moved) {
        place = fmt::format("The optimum moved from {} to {}; its time went", from, to);
    } else if (from == to) {
        place = fmt::format("The optimum stayed at {}; its time went", from);
    } else {
        place =
            fmt::format("The optimum went from {} to {}, which is within the noise; its time went", from, to);
    }
    return fmt::format("{} from {} to {}: {}, {}", place, format_seconds(optimum.before.timing.median_s),
                       format_seconds(optimum.after.timing.median_s), ratio_text(optimum.ratio),
                       name_of(optimum.change));
}

std::vector<OptimumChange> optimum_changes(const Run& baseline, const Run& other) {
    const auto later = points_by_size(other.points);
    std::vector<OptimumChange> changes;
    for (const auto& [shape, points] : points_by_size(baseline.points)) {
        const auto match = later.find(shape);
        if (match == later.end()) {
            continue;
        }
        const Verdict before = optimum_of(shape, points);
        const Verdict after = optimum_of(shape, match->second);
        if (!before.best || !after.best) {
            continue;
        }
        OptimumChange optimum{.shape = shape, .before = *before.best, .after = *after.best};
        optimum.moved = setting_key(optimum.before.setting) != setting_key(optimum.after.setting) &&
                        !accepts(before, points, optimum.before, optimum.after) &&
                        !accepts(after, match->second, optimum.after, optimum.before);
        optimum.ratio = between_runs(**std::ranges::find(points, optimum.before.point_id, &Point::id),
                                     **std::ranges::find(match->second, optimum.after.point_id, &Point::id),
                                     is_one_machine(baseline, other));
        optimum.change = change_of(optimum.ratio);
        optimum.sentence = optimum_sentence(optimum);
        changes.push_back(std::move(optimum));
    }
    return changes;
}

void warn_of_run(std::vector<Warning>& warnings, const Run& run, std::string_view which) {
    if (run.annotation.untrusted) {
        warnings.push_back({"untrusted", fmt::format("The {} is marked untrusted: {}", which,
                                                     in_quotes(*run.annotation.untrusted))});
    }
    if (const auto faulty = std::ranges::count_if(run.points, is_faulty, &Point::status); faulty > 0) {
        warnings.push_back({"faulty-points", fmt::format("The {} has {}, which no ratio includes.", which,
                                                         counted(faulty, "wrong or failed point"))});
    }
    const auto fell_back = [](const Point& point) {
        return point.setting.method == Method::emulated && method_that_ran(point) == Method::native;
    };
    if (const auto count = std::ranges::count_if(run.points, fell_back); count > 0) {
        warnings.push_back(
            {"ran-natively", fmt::format("The {} has {} that asked for emulation and ran natively.", which,
                                         counted(count, "point"))});
    }
    if (run.status != RunStatus::done) {
        warnings.push_back(
            {"unfinished", fmt::format("The {} did not finish, so its best point may be missing.", which)});
    }
}

void warn_of_cores(std::vector<Warning>& warnings, const Run& baseline, const Run& other) {
    const auto later = points_by_size(other.points);
    double furthest = 1;
    for (const auto& [shape, points] : points_by_size(baseline.points)) {
        if (const auto match = later.find(shape); match != later.end()) {
            furthest = std::ranges::max(furthest, reference_ratio(*points.back(), *match->second.back()), {},
                                        [](double ratio) { return std::abs(std::log(ratio)); });
        }
    }
    if (is_one_machine(baseline, other) && std::max(furthest, 1 / furthest) > sameness) {
        warnings.push_back(
            {"different-core-speed",
             fmt::format("A fixed loop took up to {} as long in the other run, so the cores "
                         "themselves had another speed. No change of that size counts as sure.",
                         ratio_text({furthest}))});
    }
}

/// Whether a share stands for another kind of device in one run than in the other.
bool shares_differ_in_meaning(const std::vector<std::string>& before, const std::vector<std::string>& after) {
    return before.size() > 1 && after.size() > 1 && !std::ranges::equal(before, after, {}, is_cpu, is_cpu);
}

std::vector<Warning> comparison_warnings(const Run& baseline, const Run& other,
                                         const Comparison& comparison) {
    static const std::map<std::string, std::string> codes{{"workload", "different-workload"},
                                                          {"precision", "different-precision"},
                                                          {"memory mode", "different-memory"},
                                                          {"accuracy", "different-accuracy"},
                                                          {"operation", "different-operation"}};
    std::vector<Warning> warnings;
    for (const auto& [what, before, after] : comparison.differences) {
        if (const auto code = codes.find(what); code != codes.end() && !are_of_one_grid(baseline, other)) {
            const char* verb = before == "unknown" || after == "unknown" ? "may" : "do";
            warnings.push_back(
                {code->second, fmt::format("The runs {} not measure the same thing: the {} is {} in "
                                           "the baseline and {} in the other.",
                                           verb, what, before, after)});
        }
    }
    if (shares_differ_in_meaning(baseline.plan.devices, other.plan.devices)) {
        warnings.push_back({"different-devices",
                            "The runs list different devices, so equal shares do not mean the same thing."});
    }
    if (is_table(baseline) || is_table(other)) {
        warnings.push_back(
            {"imported", "An imported table does not say whether its times include transfers. Where it has "
                         "no samples, it has no intervals, and ratios are unclear."});
    }
    warn_of_run(warnings, baseline, "baseline");
    warn_of_run(warnings, other, "other run");
    warn_of_cores(warnings, baseline, other);
    std::ranges::move(passed_on_warnings(baseline, other), std::back_inserter(warnings));
    if (comparison.points.empty()) {
        warnings.push_back({"nothing-in-common", comparison.optima.empty()
                                                     ? "The runs have no size in common."
                                                     : "The runs have no setting in common, so only the best "
                                                       "point of each size is compared."});
    }
    return warnings;
}

template <class Changed>
std::string tally_sentence(const std::vector<Changed>& changes, std::string_view what) {
    std::map<Change, int> counts;
    double mean_logarithm = 0;
    for (const Changed& changed : changes) {
        ++counts[changed.change];
        mean_logarithm += std::log(changed.ratio.value) / static_cast<double>(changes.size());
    }
    std::string text;
    for (const auto& [change, count] : counts) {
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count,
                            change == Change::same ? "the same" : name_of(change));
    }
    return fmt::format("{}{}; on average {} the time", what, text, ratio_text({std::exp(mean_logarithm)}));
}

} // namespace

std::string_view name_of(Change change) {
    switch (change) {
    case Change::faster:
        return "faster";
    case Change::slower:
        return "slower";
    case Change::same:
        return "same";
    case Change::unclear:
        break;
    }
    return "unclear";
}

Change change_of(const Ratio& time_ratio) {
    if (!time_ratio.interval) {
        return Change::unclear;
    }
    const Interval interval = *time_ratio.interval;
    if (interval.low > 1 && time_ratio.value > least_change) {
        return Change::slower;
    }
    if (interval.high < 1 && time_ratio.value < 1 / least_change) {
        return Change::faster;
    }
    return interval.low >= 1 / sameness && interval.high <= sameness ? Change::same : Change::unclear;
}

Comparison compare(const Run& baseline, const Run& as_listed) {
    const std::optional<Run> mirror = mirrored(as_listed, baseline.plan.devices);
    const Run& other = mirror ? *mirror : as_listed;
    Comparison comparison{.points = point_changes(baseline, other),
                          .optima = optimum_changes(baseline, other),
                          .differences = run_differences(baseline, as_listed),
                          .broken = count_broken(baseline, other)};
    comparison.warnings = comparison_warnings(baseline, other, comparison);
    if (mirror) {
        comparison.warnings.push_back(
            {"mirrored-shares", "The other run lists its devices in another order, so its shares are given "
                                "here in the baseline's order."});
    }
    if (!comparison.points.empty()) {
        comparison.sentence = tally_sentence(comparison.points, "");
    } else if (!comparison.optima.empty()) {
        comparison.sentence = tally_sentence(comparison.optima, "Best points only: ");
    } else {
        comparison.sentence = "Nothing to compare";
    }
    if (comparison.broken > 0) {
        comparison.sentence += fmt::format("; {} now wrong or failed", comparison.broken);
    }
    return comparison;
}

bool has_slowdown(const Comparison& comparison, double least) {
    const auto shows = [&](const auto& changes) {
        std::vector<Ratio> ratios(changes.size());
        std::ranges::transform(changes, ratios.begin(), [](const auto& change) { return change.ratio; });
        return is_slowdown(ratios, least);
    };
    return comparison.broken > 0 || shows(comparison.points) || shows(comparison.optima);
}

} // namespace splitpoint::analysis
