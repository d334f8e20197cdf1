#include "engine/results/analysis/trends.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/results/analysis/contest.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace splitpoint::analysis {
namespace {

/// Sizes whose sides differ by no more than this should run at one rate.
constexpr double nearly_same_side = 0.02;
constexpr double least_cliff = 1.1;
/// A long, jagged sweep has hundreds, which would hide the ones that matter.
constexpr std::size_t most_cliffs = 10;

/// Sizes arrive in order. Each keeps its fastest point, or an unusable one as a gap.
void extend(Trend& trend, const Point& point) {
    if (trend.points.empty() || trend.points.back()->setting.shape != point.setting.shape) {
        trend.points.push_back(&point);
    } else if (is_usable(point) && !is_usable(*trend.points.back())) {
        trend.points.back() = &point;
    } else {
        keep_faster(trend.points.back(), point);
    }
}

bool has_series(const Run& run) {
    return std::ranges::any_of(run.points, [](const Point& point) {
        return !point.setting.series.empty() || (point.status == PointStatus::imported && !share_of(point));
    });
}

std::vector<Trend> series_trends(const Run& run) {
    std::vector<Trend> trends;
    std::map<std::string, std::size_t> places;
    for (const auto& size : points_by_size(run.points)) {
        for (const Point* point : size.second) {
            const std::string& series = point->setting.series;
            const auto [place, added] = places.try_emplace(series, trends.size());
            if (added) {
                trends.push_back({TrendKind::series, series.empty() ? "imported" : series});
            }
            extend(trends[place->second], *point);
        }
    }
    return trends;
}

bool starts_with_word(const std::string& text, std::string_view lower_case) {
    return text.size() >= lower_case.size() &&
           std::equal(lower_case.begin(), lower_case.end(), text.begin(),
                      [](char wanted, char found) { return (found | 0x20) == wanted; });
}

/// The CPU alone and the fastest accelerator alone, at one size.
struct Duel {
    const Point* cpu = nullptr;
    const Point* accelerator = nullptr;
};

Duel duel_of(const Run& run, const PointList& points) {
    Duel duel;
    for (const Point* point : points) {
        const std::optional<int> device = sole_device(*point);
        const std::string& series = point->setting.series;
        if (is_baseline(point->setting.strategy)) {
            continue;
        }
        if (device && static_cast<std::size_t>(*device) < run.plan.devices.size()) {
            keep_faster(is_cpu(run.plan.devices[*device]) ? duel.cpu : duel.accelerator, *point);
        } else if (!share_of(*point) && starts_with_word(series, "cpu")) {
            keep_faster(duel.cpu, *point);
        } else if (!share_of(*point) && starts_with_word(series, "gpu")) {
            keep_faster(duel.accelerator, *point);
        }
    }
    return duel;
}

bool are_neighbours(const Shape& left, const Shape& right) {
    const auto near = [](std::int64_t one, std::int64_t other) {
        return static_cast<double>(std::abs(one - other)) <= nearly_same_side * static_cast<double>(one);
    };
    return near(left.m, right.m) && near(left.n, right.n) && near(left.k, right.k);
}

std::optional<double> rate_jump(const Plan& plan, const Point& before, const Point& after) {
    if (!is_usable(before) || !is_usable(after) ||
        !are_neighbours(before.setting.shape, after.setting.shape)) {
        return std::nullopt;
    }
    const double more_work = flops_of(plan, after.setting.shape) / flops_of(plan, before.setting.shape);
    const Ratio time = ratio_of(measured(before), measured(after));
    const double jump = time.value * more_work;
    const bool within_noise =
        time.interval && time.interval->low * more_work <= 1 && time.interval->high * more_work >= 1;
    if (!std::isfinite(jump) || within_noise || std::max(jump, 1 / jump) < least_cliff) {
        return std::nullopt;
    }
    return jump;
}

} // namespace

double side_of(const Shape& shape) {
    if (shape.k == 0) {
        return shape.n == 0 ? volume(shape) : std::sqrt(volume(shape));
    }
    return shape.m == shape.n && shape.n == shape.k ? static_cast<double>(shape.m) : std::cbrt(volume(shape));
}

std::vector<Trend> trends_of(const Run& run) {
    if (has_series(run)) {
        return series_trends(run);
    }
    Trend best{TrendKind::best, allows_native(run.plan) ? "best" : "best, emulated"};
    // Emulation is never hidden in a line that could pass for native arithmetic.
    const bool emulates = allows_emulation(run.plan);
    std::map<std::pair<int, Method>, Trend> devices;
    std::map<Strategy, Trend> baselines;
    for (const auto& [shape, points] : points_by_size(run.points)) {
        const std::optional<Best> chosen = judge(shape, Contest(points)).best;
        for (const Point* point : points) {
            if (is_baseline(point->setting.strategy)) {
                extend(baselines[point->setting.strategy], *point);
                continue;
            }
            if (!chosen || chosen->point_id == point->id) {
                extend(best, *point);
            }
            const std::optional<int> device = sole_device(*point);
            if (device && (point->setting.shares.size() > 1 || (emulates && allows_native(run.plan)))) {
                extend(devices[{*device, emulates ? method_that_ran(*point) : Method::none}], *point);
            }
        }
    }

    std::vector<Trend> trends;
    if (!best.points.empty()) {
        trends.push_back(std::move(best));
    }
    for (auto& [key, trend] : devices) {
        const auto [device, method] = key;
        trends.push_back({TrendKind::device,
                          joined({device_label(run.plan, device) + " alone", std::string(name_of(method))}),
                          std::move(trend.points)});
    }
    for (auto& [strategy, trend] : baselines) {
        trends.push_back({TrendKind::baseline, std::string(name_of(strategy)), std::move(trend.points)});
    }
    return trends;
}

std::optional<Crossover> crossover_of(const Run& run) {
    std::vector<Shape> compared;
    Crossover crossover;
    std::string name;
    bool emulated = false;
    for (const auto& [shape, points] : points_by_size(run.points)) {
        const Duel duel = duel_of(run, points);
        if (duel.cpu == nullptr || duel.accelerator == nullptr) {
            continue;
        }
        compared.push_back(shape);
        emulated = emulated || method_that_ran(*duel.cpu) == Method::emulated ||
                   method_that_ran(*duel.accelerator) == Method::emulated;
        const std::optional<int> device = sole_device(*duel.accelerator);
        name = device ? device_phrase(run, *device) : "the GPU";
        if (ties_with(*duel.cpu, measured(*duel.accelerator))) {
            crossover.from.reset();
        } else if (!crossover.from) {
            crossover.from = shape;
        }
    }
    if (compared.size() < 2 || run.annotation.untrusted) {
        return std::nullopt;
    }
    if (!crossover.from) {
        crossover.sentence = fmt::format("{} alone does not beat the CPU at the largest size measured, {}",
                                         name, format_shape(compared.back()));
    } else if (*crossover.from == compared.front()) {
        crossover.sentence = fmt::format("{} alone beats the CPU at every size measured, from {} up", name,
                                         format_shape(compared.front()));
    } else {
        crossover.sentence =
            fmt::format("{} alone beats the CPU from size {} up", name, format_shape(*crossover.from));
    }
    if (emulated) {
        crossover.sentence += ", counting emulation" + accuracy_phrase(accuracy_of(run.plan));
    }
    crossover.sentence = as_sentence(crossover.sentence);
    return crossover;
}

std::vector<Cliff> cliffs_of(const Run& run) {
    std::vector<Cliff> cliffs;
    // The best points are often one device's too.
    std::set<std::pair<const Point*, const Point*>> seen;
    for (const Trend& trend : trends_of(run)) {
        for (std::size_t index = 1; index < trend.points.size(); ++index) {
            const Point* before = trend.points[index - 1];
            const Point* after = trend.points[index];
            const std::optional<double> jump = rate_jump(run.plan, *before, *after);
            if (jump && seen.emplace(before, after).second) {
                cliffs.push_back(
                    {trend.label, before->setting.shape, after->setting.shape, *jump,
                     fmt::format("From {} to {} the rate {} by {:.0f}% ({})",
                                 format_shape(before->setting.shape), format_shape(after->setting.shape),
                                 *jump < 1 ? "falls" : "rises", 100 * std::abs(*jump - 1),
                                 printable(trend.label))});
            }
        }
    }
    if (cliffs.size() > most_cliffs) {
        std::ranges::sort(cliffs, {},
                          [](const Cliff& cliff) { return -std::abs(std::log(cliff.rate_ratio)); });
        cliffs.resize(most_cliffs);
        std::ranges::sort(cliffs, ByWork{}, &Cliff::before);
    }
    return cliffs;
}

} // namespace splitpoint::analysis
