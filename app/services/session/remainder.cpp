#include "app/services/session/remainder.hpp"

#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/tradeoff.hpp"
#include "engine/core/statistics/statistics.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/verdict.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace splitpoint {
namespace {

/// As in the worker's stopping rule.
constexpr int samples_to_trust_interval = 7;
constexpr int samples_at_most = 300;

/// What a run has of one size.
class SizeSoFar {
public:
    /// `passed` if the worker had gone on to a later size.
    SizeSoFar(const Run& run, const Shape& shape, const std::vector<Point>& points, bool passed)
        : plan_(run.plan), shape_(shape), points_(points), passed_(passed),
          rivals_(analysis::rivals_to_confirm(points)) {
        const Study* study = analysis::study_of(run, shape);
        lacks_study_ = !passed && ((plan_.reuse && (study == nullptr || !study->reuse)) ||
                                   (tradeoff::is_studied(plan_) && (study == nullptr || !study->tradeoff)));
        for (const Point& point : points) {
            sampled_s_ = std::accumulate(point.samples_s.begin(), point.samples_s.end(), sampled_s_);
        }
    }

    void add_to(Remainder& remainder) const {
        const bool has_points =
            has_every_setting() && std::ranges::all_of(points_, [&](const Point& point) {
                return is_sampled(point) && (passed_ || !is_rival(point) || !point.fresh_samples_s.empty());
            });
        if (has_points && !lacks_study_) {
            return;
        }
        remainder.sizes.push_back(shape_);
        for (const Point& point : points_) {
            // Without a fixed count, the shares are sampled in turn to the end, so they start again together.
            // So do the winner and its rival, which are confirmed against each other. And the worker
            // would pass over a size that lacks no point, and so over its study.
            const bool stays = !has_points && plan_.goal == Goal::sweep && plan_.samples > 0 &&
                               is_sampled(point) && !is_rival(point);
            (stays || !is_usable(point) ? remainder.finished : remainder.unfinished).push_back(point);
        }
    }

private:
    [[nodiscard]] bool has_every_setting() const {
        // A search begins with one device alone, and its points get further samples only when it has ended.
        const auto is_single = [](const Point& point) { return analysis::sole_device(point).has_value(); };
        return (plan_.goal != Goal::find ||
                (std::ranges::any_of(points_, is_single) && (passed_ || plan_.samples != 1))) &&
               std::ranges::all_of(settings_for(plan_, shape_), [&](const Setting& setting) {
                   return std::ranges::count(points_, setting, &Point::setting) > 0;
               });
    }

    [[nodiscard]] bool is_sampled(const Point& point) const {
        if (!point.timing) {
            return true;
        }
        const Timing& timing = *point.timing;
        if (plan_.samples > 0) {
            return timing.samples >= plan_.samples;
        }
        return timing.interval_s &&
               (passed_ || sampled_s_ >= plan_.budget_s || timing.samples >= samples_at_most ||
                (timing.samples >= samples_to_trust_interval && analysis::is_tight(timing, plan_.tolerance)));
    }

    [[nodiscard]] bool is_rival(const Point& point) const {
        return rivals_ && (point.id == rivals_->split || point.id == rivals_->single);
    }

    const Plan& plan_;
    Shape shape_;
    const std::vector<Point>& points_;
    bool passed_;
    bool lacks_study_ = false;
    std::optional<analysis::Rivals> rivals_;
    double sampled_s_ = 0;
};

} // namespace

Remainder remainder_of(const Run& run) {
    std::map<Shape, std::vector<Point>> begun;
    for (const Point& point : run.points) {
        begun[point.setting.shape].push_back(point);
    }
    for (const Study& study : run.studies) {
        begun.try_emplace(study.shape);
    }
    const std::vector<Shape>& sizes = run.plan.sizes;
    Remainder remainder;
    for (auto size = sizes.begin(); size != sizes.end(); ++size) {
        const bool passed = std::next(size) != sizes.end() && begun.contains(*std::next(size));
        SizeSoFar(run, *size, begun[*size], passed).add_to(remainder);
    }
    return remainder;
}

} // namespace splitpoint
