#include "app/services/exec/agenda.hpp"

#include "app/services/exec/ends.hpp"
#include "app/services/session/remainder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace splitpoint::exec {
namespace {

/// Of the time that is left, what is planned with.
constexpr double planned_part = 0.9;
/// A run that is not essential is begun only if so many times what it should take is left.
constexpr double spare_factor = 1.2;
/// Of the time for arithmetic, what first runs take if it is short. The rest is for what they then show.
constexpr double first_runs_part = 0.6;
/// A call that takes the CPU less may lose on a GPU for its brevity alone, so none is scaled down beyond it.
constexpr double least_scaled_call_s = 0.03;
/// A follow-up with less than so many times the work that was measured would add nothing.
constexpr double least_growth = 1.5;
constexpr std::size_t most_rungs = 4;

/// Thin sides stay, as they decide how much work each element brings.
Shape scaled(const Shape& size, double scale, std::int64_t least_side) {
    const auto side = [&](std::int64_t length) {
        return std::max<std::int64_t>(std::llround(scale * static_cast<double>(length)),
                                      std::min(length, least_side));
    };
    return {side(size.m), side(size.n), side(size.k)};
}

/// The level at which the demands, each cut off there, add up to the fund.
double water_level(std::vector<double> demands, double fund) {
    std::ranges::sort(demands);
    for (auto left = static_cast<double>(demands.size()); const double demand : demands) {
        if (demand * left > fund) {
            return fund / left;
        }
        fund -= demand;
        --left;
    }
    return HUGE_VAL;
}

} // namespace

Agenda::Agenda(const std::vector<Need>& needs, const Hardware& hardware, const DeviceInfo& accelerator,
               std::vector<std::string> devices)
    : costs_(hardware, accelerator), devices_(std::move(devices)),
      compiles_(device_kind(accelerator.id) == DeviceKind::opencl) {
    for (const Need& need : needs) {
        current_.need = {need.subject, {}, need.is_general, need.is_essential};
        for (const WantedSize& wanted : need.sizes) {
            enqueue(need.is_essential ? Turn::essential : Turn::optional, {wanted});
        }
    }
}

void Agenda::enqueue(Turn turn, const Target& target) {
    auto errand = std::ranges::find_if(waiting_, [&](const Errand& each) {
        return each.turn > turn || (each.turn == turn && each.need.subject == current_.need.subject);
    });
    if (errand == waiting_.end() || errand->turn != turn) {
        errand = waiting_.insert(errand, {turn, current_.need});
    }
    errand->targets.push_back(target);
}

void Agenda::give_up(const Errand& errand) {
    if (!errand.follows_up()) {
        unmeasured_.push_back(errand.need.subject);
        ran_out_of_time_ = ran_out_of_time_ || errand.need.is_essential;
    }
}

Probe Agenda::probe_of(const Errand& errand) const {
    const auto [basis, precision] = errand.need.subject;
    return errand.turn == Turn::alone                              ? Probe::alone
           : basis == Basis::gemm && !costs_.dwarfs_cpu(precision) ? Probe::search
                                                                   : Probe::ends;
}

std::pair<double, double> Agenda::call_seconds(const Errand& errand, const Target& target,
                                               const Shape& size) const {
    const auto [basis, precision] = errand.need.subject;
    const double cpu_s = target.wanted.cpu_s * work_at(basis, size) / work_at(basis, target.wanted.size);
    if (target.measured_work > 0) {
        return {cpu_s, target.ratio * cpu_s};
    }
    return {costs_.cpu_factor() * cpu_s, costs_.cpu_factor() * cpu_s * costs_.ratio(precision)};
}

double Agenda::arithmetic_s(const Errand& errand, const Target& target, const Shape& size) const {
    const auto [cpu_s, accelerator_s] = call_seconds(errand, target, size);
    return TuningCosts::arithmetic_s(errand.need.subject.basis, probe_of(errand), cpu_s, accelerator_s);
}

std::size_t Agenda::rungs(double left_s) const {
    const Errand& errand = waiting_.front();
    if (!errand.need.is_general || errand.follows_up()) {
        return 1;
    }
    const auto fits = [&](std::size_t count, std::ptrdiff_t errands) {
        return static_cast<double>(errands) * costs_.overhead_s(count) <= 0.75 * left_s;
    };
    if (fits(most_rungs, std::ssize(waiting_))) {
        return most_rungs;
    }
    const auto peers =
        errand.need.is_essential ? std::ranges::count(waiting_, errand.turn, &Errand::turn) : 1;
    return fits(3, peers) ? 3 : (fits(2, peers) || !errand.need.is_essential ? 2 : 1);
}

double Agenda::allowance_s(double left_s, std::size_t rungs) const {
    const Errand& first = waiting_.front();
    double fund_s = first.follows_up() ? left_s / spare_factor : planned_part * left_s;
    std::vector<double> demands;
    for (const Errand& errand : waiting_) {
        const double overhead_s = costs_.overhead_s(rungs * errand.targets.size());
        // Where follow-ups cannot all be had, the first of them should still be worth their while.
        if (errand.turn != first.turn ||
            (&errand != &first && first.follows_up() && fund_s - overhead_s < left_s / 3)) {
            break;
        }
        fund_s -= overhead_s;
        for (const Target& target : errand.targets) {
            demands.push_back(arithmetic_s(errand, target, target.wanted.size));
        }
    }
    const bool is_short = std::reduce(demands.begin(), demands.end()) > fund_s;
    const bool keeps_some = !first.follows_up() && (is_short || first.need.is_general);
    const double level_s = water_level(demands, (keeps_some ? first_runs_part : 1) * fund_s);
    if (first.follows_up()) {
        return level_s;
    }
    // A first run may take far longer than was guessed. A general policy also gains more from further
    // subjects than from larger sizes.
    const auto sharers = static_cast<double>(first.need.is_general ? 2 * waiting_.size() : 0);
    return std::min(level_s, left_s / std::max(sharers, 4.0 * static_cast<double>(first.targets.size())));
}

Shape Agenda::affordable_size(const Errand& errand, const Target& target, double allowed_s) const {
    Shape size = target.wanted.size;
    // 3/4, 1/2, 3/8 and so on keep round sizes round.
    for (int step = 1; step < 20; ++step) {
        const Shape smaller =
            scaled(target.wanted.size, std::ldexp(step % 2 == 0 ? 1 : 0.75, -step / 2), 128);
        if (work_at(errand.need.subject.basis, size) <= target.most_work &&
            (arithmetic_s(errand, target, size) <= allowed_s ||
             call_seconds(errand, target, smaller).first < least_scaled_call_s)) {
            break;
        }
        size = smaller;
    }
    return size;
}

std::optional<Agenda::Step> Agenda::step_for(const Errand& errand, double left_s) const {
    const Subject& subject = errand.need.subject;
    const std::size_t count = rungs(left_s);
    const double allowed_s = allowance_s(left_s, count);
    std::vector<Shape> sizes;
    double expected_s = 0;
    double longest_call_s = 0;
    for (const Target& target : errand.targets) {
        const Shape top = affordable_size(errand, target, allowed_s);
        if (work_at(subject.basis, top) < least_growth * target.measured_work) {
            continue;
        }
        const auto [cpu_s, accelerator_s] = call_seconds(errand, target, top);
        longest_call_s = std::max({longest_call_s, errand.turn == Turn::alone ? 0 : cpu_s, accelerator_s});
        for (int rung = 0; rung < static_cast<int>(count); ++rung) {
            if (const Shape size = scaled(top, std::ldexp(1, -rung), 64);
                std::ranges::count(sizes, size) == 0) {
                sizes.push_back(size);
                expected_s += arithmetic_s(errand, target, size);
            }
        }
    }
    expected_s += costs_.overhead_s(sizes.size());
    // An essential run is worth the risk of not finishing.
    const bool is_essential = errand.need.is_essential && !errand.follows_up();
    if (sizes.empty() || (has_begun_ && (is_essential ? 0.6 : spare_factor) * expected_s > left_s)) {
        return std::nullopt;
    }
    // A run that is cut short keeps its smaller sizes.
    std::ranges::stable_sort(sizes, {}, [&](const Shape& size) { return work_at(subject.basis, size); });
    Step step{tuning_plan(subject, probe_of(errand), devices_, longest_call_s), subject};
    step.plan.sizes = sizes;
    const auto peers = static_cast<double>(std::ranges::count(waiting_, errand.turn, &Errand::turn));
    const bool may_try_again = errand.turn == Turn::essential && !compiles_ && 3 * expected_s < left_s;
    step.patience_s = std::min((compiles_ ? 4 : 2) * std::max(expected_s, left_s / peers),
                               (may_try_again ? 0.7 : 1) * left_s);
    return step;
}

std::optional<Agenda::Step> Agenda::next(double left_s) {
    while (!waiting_.empty()) {
        std::optional<Step> step = left_s > 0 ? step_for(waiting_.front(), left_s) : std::nullopt;
        current_ = std::move(waiting_.front());
        waiting_.erase(waiting_.begin());
        if (step) {
            has_begun_ = true;
            return step;
        }
        give_up(current_);
    }
    return std::nullopt;
}

std::optional<Agenda::Turn> Agenda::follow_up(const Target& target, double gain) const {
    const auto [basis, precision] = current_.need.subject;
    const bool is_general = current_.need.is_general;
    if (work_at(basis, target.wanted.size) < least_growth * target.measured_work) {
        return std::nullopt;
    }
    if (gain >= least_gain * target.wanted.waste) {
        // What-if predicts a product of any size from a smaller one.
        return is_general || basis == Basis::gemm ? std::nullopt : std::optional(Turn::alone);
    }
    if (!is_general || costs_.outruns_cpu(precision)) {
        return Turn::promising;
    }
    return gain > 0.5 ? std::optional(Turn::doubtful) : std::nullopt;
}

void Agenda::learn(const Run& run, double took_s) {
    const auto [basis, precision] = current_.need.subject;
    if (current_.turn == Turn::alone) {
        return;
    }
    const std::vector<Shape> unfinished =
        run.status == RunStatus::done ? std::vector<Shape>() : remainder_of(run).sizes;
    std::vector<Ends> measured; // By rising work.
    for (const Shape& size : run.plan.sizes) {
        std::optional<Ends> ends = ends_of(run, size);
        // A search does not time an accelerator that is far too slow.
        if (ends && ends->cpu_s && (ends->alone != nullptr || run.plan.goal == Goal::find) &&
            std::ranges::count(unfinished, size) == 0) {
            const double cpu_s = *ends->cpu_s;
            ends->alone_s = ends->alone != nullptr ? ends->alone_s : costs_.ratio(precision) * cpu_s;
            costs_.learn_size(precision, cpu_s, ends->alone_s);
            took_s -= TuningCosts::arithmetic_s(basis, probe_of(current_), cpu_s, ends->alone_s);
            measured.push_back(*ends);
        }
    }
    if (run.status == RunStatus::done && measured.size() == run.plan.sizes.size()) {
        costs_.learn_overhead(measured.size(), took_s);
    }
    std::ranges::reverse(measured);
    for (Target target : current_.targets) {
        const auto nearest = std::ranges::find_if(measured, [&, of = basis](const Ends& ends) {
            return reaches(of, target.wanted.size, ends.like.size);
        });
        if (nearest == measured.end() || work_at(basis, nearest->like.size) <= target.measured_work) {
            if (run.status == RunStatus::stopped && current_.turn == Turn::essential) {
                const double tried = work_at(basis, run.plan.sizes.back());
                target.most_work = std::min(tried, work_at(basis, target.wanted.size)) / 8;
                enqueue(Turn::again, target);
            } else if (run.status == RunStatus::stopped) {
                give_up(current_);
            }
            continue;
        }
        const double work = work_at(basis, nearest->like.size);
        const double cpu_s = nearest->cpu_s.value_or(0) * work_at(basis, target.wanted.size) / work;
        if (!current_.follows_up()) {
            costs_.learn_cpu_factor(cpu_s / target.wanted.cpu_s);
        }
        target = {{target.wanted.size, cpu_s, target.wanted.waste},
                  work,
                  nearest->alone_s / nearest->cpu_s.value_or(1)};
        if (const std::optional<Turn> turn = follow_up(target, nearest->gain())) {
            enqueue(*turn, target);
        }
    }
}

} // namespace splitpoint::exec
