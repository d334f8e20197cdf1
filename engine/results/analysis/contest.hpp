#pragma once

#include "engine/results/analysis/sizes.hpp"
#include "engine/results/analysis/verdict.hpp"

#include <set>

/// Internal to this folder.
namespace splitpoint::analysis {

/// A smaller gain is not worth a second device, however sure it is.
constexpr double least_gain = 1.01;
/// Splitting gains nothing measurable once a gain this large is ruled out.
constexpr double ruled_out_gain = 1.05;

/// The points of one size, sorted into their parts. A part that nothing plays is null.
struct Contest {
    explicit Contest(const PointList& points);

    PointList candidates;                   ///< Usable, and not baselines.
    const Point* fastest = nullptr;         ///< Of the candidates.
    const Point* split = nullptr;           ///< The fastest that uses several devices.
    const Point* single = nullptr;          ///< The fastest that uses one.
    std::map<int, const Point*> alone;      ///< The fastest of each device by itself.
    std::map<Strategy, const Point*> peers; ///< The fastest of each baseline.
    /// A device that was not timed alone, and did its part of the fastest split so quickly that it may win
    /// alone.
    std::optional<int> untimed_rival;
    /// The gain if every other device added its whole rate to that of `single`. Absent if a rate is unknown.
    std::optional<double> possible_gain;
    /// Where `split` moves under 5% of the work, the gain that so much can cause.
    std::optional<double> sliver_gain;
    std::size_t splits = 0;
    int faulty = 0;                           ///< Wrong or failed.
    std::set<std::string_view> causes;        ///< The messages of the points without a time.
    const Point* skipped_emulation = nullptr; ///< The last point that asked for our emulation in vain.
};

/// By the method that ran. Null for one that has no time.
struct MethodBests {
    const Point* native = nullptr;
    const Point* emulated = nullptr;
};

MethodBests best_of_each_method(const Contest& contest);

/// The time of `single`, or of its control, over that of `split`. The contest must have both.
Ratio seen_gain(const Contest& contest);

Best as_best(const Point& point);

/// Whether the point is not measurably slower than the best.
bool ties_with(const Point& point, const Timing& best);

/// Whether it is the fastest split, and fresh samples have shown that to be slower than the single device.
bool has_lost_afresh(const Contest& contest, const Point& point);

/// A verdict without its words, whether or not the run is trusted.
Verdict judge(const Shape& shape, const Contest& contest);

/// Fills in the sentence and the detail.
void put_into_words(Verdict& verdict, const Contest& contest, const Run& run);

} // namespace splitpoint::analysis
