#include "engine/results/analysis/contest.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/results/analysis/curves.hpp"

namespace splitpoint::analysis {
namespace {

/// A device's time alone is only estimated from its part of a split, so it is ruled out with a margin.
constexpr double estimate_margin = 1.25;

std::optional<int> untimed_rival_in(const Contest& contest) {
    if (contest.split == nullptr || contest.single == nullptr) {
        return std::nullopt;
    }
    const double to_beat_s = estimate_margin * measured(*contest.fastest).median_s;
    for (int device = 0; const DeviceWork& work : contest.split->work) {
        if (!contest.alone.contains(device) && work.finish_s > 0 && work.finish_s < to_beat_s * work.share) {
            return device;
        }
        ++device;
    }
    return std::nullopt;
}

/// In wholes a second, and on the hopeful side. A device that was not timed alone counts with the best pace
/// that it had in any split.
double hoped_rate(const Contest& contest, int device) {
    if (const auto alone = contest.alone.find(device); alone != contest.alone.end()) {
        const Timing timing = measured(*alone->second);
        return timing.interval_s ? 1 / timing.interval_s->low : estimate_margin / timing.median_s;
    }
    double rate = 0;
    for (const Point* point : contest.candidates) {
        if (device < std::ssize(point->work) && point->work[device].finish_s > 0) {
            rate = std::max(rate, estimate_margin * point->work[device].share / point->work[device].finish_s);
        }
    }
    return rate;
}

/// A split may do other work than one device does: factor panels where they are quick, or stay in a memory
/// that is too small for the whole.
bool is_same_work(const Contest& contest) {
    return contest.split != nullptr && contest.single != nullptr &&
           contest.single->status == PointStatus::ok &&
           contest.split->setting.method == contest.single->setting.method &&
           contest.split->setting.block == 0 &&
           std::ranges::none_of(contest.single->work, &DeviceWork::out_of_core);
}

bool is_confirmed(const Contest& contest) {
    return std::min(contest.split->fresh_samples_s.size(), contest.single->fresh_samples_s.size()) >=
           fewest_samples_for_interval;
}

std::optional<double> possible_gain_in(const Contest& contest) {
    if (!is_same_work(contest)) {
        return std::nullopt;
    }
    const Point& single = *contest.single;
    double gain = 1;
    for (int device = 0; device < std::max(std::ssize(single.setting.shares), std::ssize(single.work));
         ++device) {
        const double rate = device == sole_device(single) ? 0 : hoped_rate(contest, device);
        if (rate == 0 && device != sole_device(single)) {
            return std::nullopt;
        }
        gain += rate * measured(single).median_s;
    }
    return gain;
}

/// The unbroken stretch of the best point's curve that ties with it. A sawtooth may tie again further on.
std::optional<Interval> tied_shares(const Point& best, const Contest& contest, VerdictKind kind) {
    const Timing timing = measured(best);
    if (best.setting.shares.size() != 2 || !timing.interval_s) {
        return std::nullopt;
    }
    const CurveKey key = curve_key(best.setting);
    std::map<double, bool> tied;
    for (const Point* point : contest.candidates) {
        if (point->setting.shares.size() == 2 && curve_key(point->setting) == key) {
            const bool beaten = (kind == VerdictKind::split && sole_device(*point)) ||
                                (point != &best && has_lost_afresh(contest, *point));
            tied[point->setting.shares[1]] |= !beaten && ties_with(*point, timing);
        }
    }
    auto first = tied.find(best.setting.shares[1]);
    auto last = first;
    while (first != tied.begin() && std::prev(first)->second) {
        --first;
    }
    while (std::next(last) != tied.end() && std::next(last)->second) {
        ++last;
    }
    return Interval{first->first, last->first};
}

/// Noise may have ranked the single devices wrongly, so a split has to beat each of them.
void weigh_other_devices(Verdict& verdict, const Contest& contest) {
    const Timing split =
        verdict.confirmed ? summarise(contest.split->fresh_samples_s, 0) : measured(*contest.split);
    for (const auto& [device, point] : contest.alone) {
        if (point != contest.single && ties_with(*point, split)) {
            verdict.kind = VerdictKind::unclear;
            verdict.device = device;
            verdict.gain = ratio_of(measured(*point), split);
            verdict.confirmed = false;
            return;
        }
    }
}

/// A sliver of the work cannot by itself bring a large gain. Absent if more than a sliver moves.
std::optional<double> sliver_gain_in(const Contest& contest) {
    if (!is_same_work(contest)) {
        return std::nullopt;
    }
    const std::vector<DeviceWork>& work = contest.split->work;
    const int device = sole_device(*contest.single).value_or(0);
    return device < std::ssize(work) && work[device].share > kept_beside_sliver
               ? std::optional(1 / work[device].share)
               : std::nullopt;
}

Ratio at_most(Ratio ratio, double most) {
    ratio.value = std::min(ratio.value, most);
    if (ratio.interval) {
        ratio.interval = {std::min(ratio.interval->low, most), std::min(ratio.interval->high, most)};
    }
    return ratio;
}

void weigh_split(Verdict& verdict, const Contest& contest) {
    const Point& single = *contest.single;
    verdict.confirmed = is_confirmed(contest);
    if (verdict.confirmed && single.control_samples_s.size() >= fewest_samples_for_interval) {
        verdict.busy_gain =
            ratio_of(summarise(single.fresh_samples_s, 0), summarise(single.control_samples_s, 0));
    }
    const Ratio seen = seen_gain(contest);
    const double possible = contest.possible_gain.value_or(INFINITY);
    const double explained = contest.sliver_gain.value_or(INFINITY);
    verdict.gain = at_most(seen, explained);
    if (contest.untimed_rival) {
        return;
    }
    const bool is_faster = seen.interval && seen.interval->low > 1;
    if (is_faster && std::min({seen.value, possible, explained}) >= least_gain) {
        verdict.kind = VerdictKind::split;
        weigh_other_devices(verdict, contest);
    } else if (possible < ruled_out_gain || (seen.interval && seen.interval->high < ruled_out_gain) ||
               (seen.interval && explained < least_gain)) {
        verdict.kind = VerdictKind::single;
    }
    verdict.needs_samples = verdict.kind == VerdictKind::unclear && single.status == PointStatus::ok;
}

/// A refinement measures the leaders again, together. That is a fairer contest than their luckiest times.
void take_repeated_leaders(Contest& contest) {
    const auto repeat_of = [&](const Point* leader) -> const Point* {
        PointList same;
        std::ranges::copy_if(contest.candidates, std::back_inserter(same), [&](const Point* point) {
            return leader != nullptr && point->setting == leader->setting;
        });
        return same.size() > 1 && leader->status == PointStatus::ok ? std::ranges::max(same, {}, &Point::id)
                                                                    : nullptr;
    };
    const Point* split = repeat_of(contest.split);
    const Point* single = repeat_of(contest.single);
    if (split == nullptr || single == nullptr || sole_device(*split) ||
        sole_device(*single) != sole_device(*contest.single)) {
        return;
    }
    contest.split = split;
    contest.fastest = contest.single = contest.alone[sole_device(*single).value_or(0)] = single;
    keep_faster(contest.fastest, *split);
}

/// The fastest of many noisy points flatters itself, so without fresh samples it needs a clear lead.
bool favours_split(const Verdict& verdict) {
    return verdict.gain && verdict.gain->value >= (verdict.confirmed ? least_gain : ruled_out_gain);
}

} // namespace

Contest::Contest(const PointList& points) {
    std::map<int, const Point*> left_alone;
    for (const Point* point : points) {
        if (!is_usable(*point)) {
            faulty += is_faulty(point->status) ? 1 : 0;
            causes.insert(point->message);
            if (point->status == PointStatus::skipped && point->setting.method == Method::emulated) {
                skipped_emulation = point;
            }
        } else if (is_baseline(point->setting.strategy)) {
            keep_faster(peers[point->setting.strategy], *point);
        } else {
            candidates.push_back(point);
            if (const std::optional<int> device = sole_device(*point)) {
                keep_faster((point->setting.strategy == Strategy::dynamic ? left_alone : alone)[*device],
                            *point);
                continue;
            }
            keep_faster(fastest, *point);
            if (share_of(*point)) {
                keep_faster(split, *point);
                ++splits;
            }
        }
    }
    // A dynamic point that ended on one device stands for it only where that was not measured on purpose.
    alone.merge(left_alone);
    for (const auto& [device, point] : alone) {
        keep_faster(single, *point);
        keep_faster(fastest, *point);
    }
    take_repeated_leaders(*this);
    untimed_rival = untimed_rival_in(*this);
    possible_gain = possible_gain_in(*this);
    sliver_gain = sliver_gain_in(*this);
}

Ratio seen_gain(const Contest& contest) {
    if (is_confirmed(contest)) {
        return ratio_of(summarise(samples_to_beat(*contest.single), 0),
                        summarise(contest.split->fresh_samples_s, 0));
    }
    Ratio gain = ratio_of(measured(*contest.single), measured(*contest.split));
    if (gain.interval) {
        // Being picked as the fastest flatters a split, so only the lower end needs the allowance.
        gain.interval->low = widened(gain, contest.splits).interval.value_or(Interval{}).low;
    }
    return gain;
}

Best as_best(const Point& point) {
    return {point.id, point.setting, share_of(point), measured(point)};
}

bool ties_with(const Point& point, const Timing& best) {
    const Ratio ratio = ratio_of(measured(point), best);
    return ratio.value < least_gain || (ratio.interval && ratio.interval->low <= 1);
}

bool has_lost_afresh(const Contest& contest, const Point& point) {
    return &point == contest.split && contest.single != nullptr && is_confirmed(contest) &&
           seen_gain(contest).interval.value_or(Interval{1, 1}).high < 1;
}

Verdict judge(const Shape& shape, const Contest& contest) {
    Verdict verdict{.shape = shape};
    if (contest.fastest == nullptr) {
        return verdict;
    }
    if (contest.single != nullptr) {
        verdict.device = sole_device(*contest.single);
        if (contest.split != nullptr) {
            weigh_split(verdict, contest);
        } else if (contest.single->status == PointStatus::ok &&
                   (contest.alone.size() == 1 || measured(*contest.single).interval_s)) {
            verdict.kind = VerdictKind::single;
        }
    }

    const Point* best = contest.fastest;
    if (verdict.kind != VerdictKind::unclear) {
        best = verdict.kind == VerdictKind::split ? contest.split : contest.single;
    } else if (best == contest.split && best->status == PointStatus::ok && contest.single != nullptr &&
               !favours_split(verdict)) {
        best = contest.single;
    }
    verdict.best = as_best(*best);
    verdict.tied = tied_shares(*best, contest, verdict.kind);
    return verdict;
}

} // namespace splitpoint::analysis
