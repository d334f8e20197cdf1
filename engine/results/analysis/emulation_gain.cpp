#include "engine/results/analysis/emulation_gain.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/results/analysis/contest.hpp"

#include <fmt/core.h>

namespace splitpoint::analysis {
namespace {

std::optional<Ratio> gain_among(const PointList& points) {
    const auto [native, emulated] = best_of_each_method(Contest(points));
    if (native == nullptr || emulated == nullptr) {
        return std::nullopt;
    }
    return ratio_of(measured(*native), measured(*emulated));
}

} // namespace

MethodBests best_of_each_method(const Contest& contest) {
    // Each is judged by itself, so that neither is credited with a split that a verdict would not advise.
    const auto best_of = [&](bool emulated) -> const Point* {
        PointList own = contest.candidates;
        std::erase_if(own, [&](const Point* point) {
            return (method_that_ran(*point) == Method::emulated) != emulated;
        });
        const std::optional<Best> best = judge({}, Contest(own)).best;
        return best ? *std::ranges::find(own, best->point_id, &Point::id) : nullptr;
    };
    return {best_of(false), best_of(true)};
}

std::optional<Ratio> emulation_gain(const Run& run, const Shape& shape) {
    if (!allows_emulation(run.plan) || run.annotation.untrusted) {
        return std::nullopt;
    }
    return gain_among(points_by_size(run.points)[shape]);
}

std::optional<Crossover> emulation_crossover(const Run& run) {
    if (!allows_emulation(run.plan) || run.annotation.untrusted) {
        return std::nullopt;
    }
    std::vector<Shape> compared;
    std::optional<Shape> from;
    for (const auto& [shape, points] : points_by_size(run.points)) {
        if (const std::optional<Ratio> gain = gain_among(points)) {
            compared.push_back(shape);
            const bool wins = gain->value >= least_gain && (!gain->interval || gain->interval->low > 1);
            from = wins ? std::optional(from.value_or(shape)) : std::nullopt;
        }
    }
    if (compared.size() < 2) {
        return std::nullopt;
    }
    std::string finding = "does not pay at the largest size measured, " + format_shape(compared.back());
    if (from) {
        finding = fmt::format("pays {} {} up",
                              *from == compared.front() ? "at every size measured, from" : "from size",
                              format_shape(*from));
    }
    return Crossover{from, fmt::format("Emulation{} {}", accuracy_phrase(accuracy_of(run.plan)), finding)};
}

} // namespace splitpoint::analysis
