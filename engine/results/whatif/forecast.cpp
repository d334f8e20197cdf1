#include "engine/results/whatif/forecast.hpp"

#include "engine/core/statistics/statistics.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "engine/results/analysis/verdict.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>

namespace splitpoint::whatif {
namespace {

constexpr double no_fit = std::numeric_limits<double>::infinity();

/// Straight lines between the entries, and level beyond them.
double interpolated(std::span<const Sighting> line, double fraction) {
    const auto above = std::ranges::lower_bound(line, fraction, {}, &Sighting::fraction);
    if (above == line.end()) {
        return line.back().seconds;
    }
    if (above == line.begin() || above->fraction == fraction || above->seconds == no_fit) {
        return above->seconds;
    }
    const Sighting& below = *(above - 1);
    const double way = (fraction - below.fraction) / (above->fraction - below.fraction);
    return below.seconds == no_fit ? no_fit : std::lerp(below.seconds, above->seconds, way);
}

/// A card's times at a few fractions. Simulating every share would be too slow to follow a slider.
std::vector<Sighting> card_line(const SizedWork& sized, const CardCost& cost, int count) {
    std::vector<Sighting> line;
    for (const double fraction : {0.001, 0.02, 0.1, 0.24, 0.5, 0.74, 0.87, 1.0}) {
        const std::optional<CardTime> time = card_time(sized, cost, fraction, count);
        line.push_back({fraction, time ? time->seconds : no_fit});
    }
    return line;
}

/// Measured over modelled time, by fraction.
class Correction {
public:
    Correction() = default;

    Correction(std::span<const Sighting> seen, const std::function<double(double)>& modelled) {
        std::vector<double> ratios;
        for (const auto& [fraction, seconds] : seen) {
            if (const double ratio = seconds / modelled(fraction); ratio > 0 && std::isfinite(ratio)) {
                ratios.push_back(ratio);
                line_.push_back({fraction, ratio});
            }
        }
        // A device that does not finish last is seen in one sample only, which may have been disturbed.
        for (std::size_t index = 0; ratios.size() > 2 && index + 1 < ratios.size(); ++index) {
            line_[index].seconds = analysis::median(std::span(ratios).subspan(index == 0 ? 0 : index - 1, 3));
        }
    }

    double operator()(double fraction) const { return line_.empty() ? 1 : interpolated(line_, fraction); }

private:
    std::vector<Sighting> line_;
};

/// The rates were fitted to the points, so what they still overlook are delays. Those do not grow when the
/// card is made slower than it was.
double corrected(double seconds, double unchanged_s, double correction) {
    return seconds == no_fit ? no_fit : seconds + (correction - 1) * std::min(seconds, unchanged_s);
}

/// A correction that was found at one size or share must not carry another past the peak.
double least_seconds(const SizedWork& sized, double fraction, double peak_gflops) {
    return fraction * sized.flops / peak_gflops / 1e9;
}

using Pace = std::function<double(double fraction)>;

Pace cpu_pace(const MeasuredMachine& machine, const Changes& changes, const SizedWork& sized) {
    const Anchor* anchor = machine.nearest(sized, false);
    if (anchor == nullptr || !anchor->cpu) {
        return [](double) { return no_fit; };
    }
    const CpuCost cost = *anchor->cpu;
    const int cores = changes.cores.value_or(cost.threads);
    const double peak_gflops = cost.peak_gflops_per_thread * std::max(cores, cost.peak_threads);
    std::span<const Sighting> seen = anchor->cpu_seen;
    if (changes.card && machine.crowding(cores) > 1) {
        seen = seen.last(1); // The CPU alone. A real card does not take its cores, as the stored one did.
    }
    const Correction correction(
        seen, [&](double fraction) { return cpu_seconds(anchor->sized, cost, fraction, cost.threads, 1); });
    return [=, speedup = cpu_speedup(machine, sized, cores)](double fraction) {
        return std::max(cpu_seconds(sized, cost, fraction, cores, speedup) * correction(fraction),
                        least_seconds(sized, fraction, peak_gflops));
    };
}

Changes effective(const MeasuredMachine& machine, Changes changes) {
    changes.cards = is_on_cpu_cores(machine, changes) ? 1 : changes.cards;
    return changes;
}

Pace card_pace(const MeasuredMachine& machine, const Changes& changes, const SizedWork& sized) {
    const std::optional<CardCost> cost = cost_of(machine, changes, sized);
    if (!cost) {
        return [](double) { return no_fit; };
    }
    const std::vector<Sighting> line = card_line(sized, *cost, changes.cards);
    if (changes.card) {
        return [=](double fraction) { return interpolated(line, fraction); };
    }
    const Anchor* anchor = machine.nearest(sized, true);
    const CardCost unchanged_cost = stored_cost(machine, changes, sized).value_or(*cost);
    const std::vector<Sighting> unchanged =
        unchanged_cost == cost && changes.cards == 1 ? line : card_line(sized, unchanged_cost, 1);
    const std::vector<Sighting> stored =
        anchor->sized == sized
            ? unchanged
            : card_line(anchor->sized, stored_cost(machine, changes, anchor->sized).value_or(*cost), 1);
    const Correction correction(anchor->card_seen,
                                [&](double fraction) { return interpolated(stored, fraction); });
    return [=, peak_gflops = cost->peak_gflops * changes.cards](double fraction) {
        return std::max(
            corrected(interpolated(line, fraction), interpolated(unchanged, fraction), correction(fraction)),
            least_seconds(sized, fraction, peak_gflops));
    };
}

/// Even steps, and finer ones towards both ends, where an unequal pair has its optimum.
std::set<int> thousandths() {
    std::set<int> steps;
    for (int step = 0; step <= 1000; step += step < 30 || step >= 970 ? 1 : 10) {
        steps.insert(step);
    }
    return steps;
}

std::optional<Prediction> best_of(const std::vector<Prediction>& curve) {
    if (curve.empty()) {
        return std::nullopt;
    }
    return std::ranges::min(curve, {}, [&](const Prediction& each) {
        if (each.share == 0 || each.share == 1) {
            return each.seconds;
        }
        // The curve follows the measured points, in which a sliver of the work may seem to gain more than it
        // can.
        const double kept = std::max(each.share, 1 - each.share);
        const Prediction& alone = each.share > 0.5 ? curve.back() : curve.front();
        const bool is_sliver = kept > analysis::kept_beside_sliver && (alone.share == 0 || alone.share == 1);
        return std::max(each.seconds, is_sliver ? kept * alone.seconds : 0) * least_gain;
    });
}

} // namespace

std::optional<CardTime> card_alone(const MeasuredMachine& machine, const Changes& changes,
                                   const SizedWork& sized) {
    const Changes real = effective(machine, changes);
    const std::optional<CardCost> cost = cost_of(machine, real, sized);
    std::optional<CardTime> time = cost ? card_time(sized, *cost, 1, real.cards) : std::nullopt;
    const Anchor* anchor = machine.nearest(sized, true);
    if (cost && time && !real.card && !anchor->card_seen.empty()) {
        const CardCost stored = stored_cost(machine, real, anchor->sized).value_or(*cost);
        const Correction correction(std::span(anchor->card_seen).last(1), [&](double fraction) {
            return card_time(anchor->sized, stored, fraction, 1).value_or(CardTime{no_fit}).seconds;
        });
        const auto unchanged =
            real == Changes() ? time
                              : card_time(sized, stored_cost(machine, real, sized).value_or(*cost), 1, 1);
        const double factor =
            std::max(corrected(time->seconds, unchanged.value_or(*time).seconds, correction(1)),
                     least_seconds(sized, 1, cost->peak_gflops * real.cards)) /
            time->seconds;
        for (double* seconds : {&time->seconds, &time->computing_s, &time->transferring_s}) {
            *seconds *= factor;
        }
    }
    return time;
}

std::optional<Interval> spread_of(const MeasuredMachine& machine, const Changes& changes,
                                  const SizedWork& sized, const CardTime& time) {
    if (changes.card) {
        return spread_of(*changes.card, sized, time);
    }
    const std::optional<CardCost> cost =
        machine.is_rate_assumed ? cost_of(machine, changes, sized) : std::nullopt;
    if (!cost) {
        return std::nullopt;
    }
    // The link was measured, so it is no faster than predicted.
    const Interval spread = spread_of(cost->gflops / cost->peak_gflops, time);
    return Interval{std::clamp(time.transferring_s / time.seconds, spread.low, 1.0), spread.high};
}

std::optional<double> cpu_alone_s(const MeasuredMachine& machine, const SizedWork& sized) {
    const double seconds = cpu_pace(machine, {}, sized)(1);
    return seconds == no_fit ? std::nullopt : std::optional(seconds);
}

Forecast forecast(const MeasuredMachine& machine, const Changes& changes, const Shape& shape) {
    SizedWork sized(machine.plan, shape);
    sized.emulation = machine.emulation;
    const int cores = changes.cores.value_or(std::max(machine.plan.threads, 1));
    const Pace cpu = cpu_pace(machine, changes, sized);
    const Pace card = card_pace(machine, effective(machine, changes), sized);
    const double crowding = is_on_cpu_cores(machine, changes) ? machine.crowding(cores) : 1;

    Forecast result{
        .shape = shape, .card_alone = card_alone(machine, changes, sized), .cards = changes.cards};
    const auto curve_with = [&](double card_factor) {
        std::vector<Prediction> curve;
        for (const int step : sized.indivisible ? std::set{0, 1000} : thousandths()) {
            const double share = step / 1000.0;
            const double cpu_s = step < 1000 ? cpu(1 - share) : 0;
            const double card_s =
                card_factor *
                (step == 0 ? 0
                           : (step < 1000 || !result.card_alone ? card(share) : result.card_alone->seconds));
            if (cpu_s != no_fit && card_s != no_fit) {
                // Both are slowed until one ends, and the other does the rest at its own speed.
                curve.push_back({share, std::max(cpu_s, card_s) + (crowding - 1) * std::min(cpu_s, card_s)});
            }
        }
        return curve;
    };
    const auto extreme = [&](double card_factor) -> std::optional<Extreme> {
        const std::vector<Prediction> curve =
            std::isinf(card_factor) ? std::vector<Prediction>() : curve_with(card_factor);
        if (const std::optional<Prediction> best = best_of(curve)) {
            return Extreme{curve, *best};
        }
        return std::nullopt;
    };
    result.curve = curve_with(1);
    // Where the whole does not fit, computing is taken to limit the part that does.
    if (const auto spread = spread_of(machine, changes, sized, result.card_alone.value_or(CardTime{1, 1}))) {
        result.fast = extreme(spread->low);
        result.slow = extreme(spread->high);
    }
    result.best = best_of(result.curve);
    result.cpu_alone_s = seconds_at(result, 0);
    const Anchor* anchor = machine.nearest(sized, machine.card && !changes.card);
    if (anchor != nullptr && anchor->sized.shape != shape) {
        result.scaled_from = anchor->sized.shape;
        result.is_far = std::abs(std::log10(anchor->sized.flops / sized.flops)) > 2;
    }
    return result;
}

std::optional<double> seconds_at(const Forecast& forecast, double share) {
    return analysis::predict({.curve = forecast.curve}, share);
}

std::optional<Interval> range_at(const Forecast& forecast, double share) {
    const auto at = [&](const std::optional<Extreme>& end) {
        return end ? analysis::predict({.curve = end->curve}, share) : std::nullopt;
    };
    const std::optional<double> fast_s = share > 0 ? at(forecast.fast) : std::nullopt;
    return fast_s ? std::optional(Interval{*fast_s, at(forecast.slow).value_or(no_fit)}) : std::nullopt;
}

std::optional<Interval> range_of_best(const Forecast& forecast) {
    if (!forecast.fast || forecast.fast->best.share == 0) {
        return std::nullopt;
    }
    return Interval{forecast.fast->best.seconds, forecast.slow ? forecast.slow->best.seconds : no_fit};
}

} // namespace splitpoint::whatif
