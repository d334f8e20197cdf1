#include "engine/results/whatif/ranking.hpp"

#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/emulated.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/sizes.hpp"
#include "engine/results/whatif/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace splitpoint::whatif {
namespace {

/// A time, and the power that was metered at this size or a like one.
struct Showing {
    SizeTime time;
    double power_w = 0;
};

/// One device of one host, with the runs that used it, latest first.
class Witnessed {
public:
    Witnessed(const Run& run, DeviceInfo info, std::span<const Run> all)
        : info_(std::move(info)), all_(all), runs_{&run} {}

    const DeviceInfo& info() const { return info_; }

    bool adopt(const Run& run, const std::string& id) {
        const bool same = id == info_.id && is_same_device(*runs_.front(), run, id);
        if (same) {
            // A CPU is ranked with all the threads that it was ever given, but for those that fed GPUs.
            const auto weaker = std::ranges::find_if(runs_, [&](const Run* other) {
                return is_cpu(id) && other->plan.threads < run.plan.threads;
            });
            runs_.insert(weaker, &run);
            const int most = runs_.front()->plan.threads;
            std::erase_if(runs_,
                          [&](const Run* other) { return is_cpu(id) && 4 * other->plan.threads < 3 * most; });
        }
        return same;
    }

    Contender contender() const {
        return {.name = info_.name,
                .host = runs_.front()->hardware.value_or(Hardware()).host,
                .device = info_.id};
    }

    Showing showing(const SizedWork& sized) {
        for (const Run* run : runs_) {
            if (const auto found = measured_in(*run, sized)) {
                return *found;
            }
        }
        return scaled(sized);
    }

    /// Of its runs, the one that saw it do the work most like this. Null if none saw it work.
    const MeasuredMachine* machine_nearest(const SizedWork& sized) {
        const bool is_card = !is_cpu(info_.id);
        for (; described_ < runs_.size(); ++described_) {
            try {
                machines_.push_back(
                    machine_of(*runs_[described_], probes_of(*runs_[described_]), is_card ? info_.id : ""));
            } catch (const InputError&) {
                continue; // It has no usable point, and another run may.
            }
        }
        const auto distance = [&](const MeasuredMachine& machine) {
            const Anchor* anchor = machine.nearest(sized, is_card);
            return anchor == nullptr ? std::numeric_limits<double>::infinity()
                                     : std::abs(std::log(anchor->sized.flops / sized.flops));
        };
        const auto machine = std::ranges::min_element(machines_, {}, distance);
        return machine == machines_.end() || std::isinf(distance(*machine)) ? nullptr : &*machine;
    }

private:
    const Run* probes_of(const Run& run) const {
        const auto probed = std::ranges::find_if(all_, [&](const Run& other) {
            return other.plan.goal == Goal::probe && is_same_device(run, other, info_.id);
        });
        return probed == all_.end() ? nullptr : &*probed;
    }

    std::optional<Showing> measured_in(const Run& run, const SizedWork& sized) const {
        const Point* fastest = nullptr;
        const auto position = std::ranges::find(run.plan.devices, info_.id) - run.plan.devices.begin();
        analysis::PointList alone;
        for (const Point& point : run.points) {
            // A shortcut would rank the algorithm, and not the device.
            if (point.setting.shape == sized.shape && analysis::sole_device(point) == position &&
                !is_shortcut(run.plan, point.setting.method) && !asks_for_emulation(point.setting)) {
                alone.push_back(&point);
            }
        }
        for (const Point* point : analysis::without_superseded(alone)) {
            analysis::keep_faster(fastest, *point);
        }
        if (fastest == nullptr || SizedWork(run.plan, sized.shape) != sized) {
            return std::nullopt;
        }
        const Timing timing = analysis::measured(*fastest);
        const double joules =
            position < std::ssize(fastest->work) ? fastest->work[position].energy_j.value_or(0) : 0;
        return Showing{{sized.shape, timing.median_s, Basis::measured, run.id, timing.interval_s},
                       joules / timing.median_s};
    }

    Showing scaled(const SizedWork& sized) {
        const bool is_card = !is_cpu(info_.id);
        const MeasuredMachine* machine = machine_nearest(sized);
        if (machine == nullptr) {
            throw InputError("no run has a point to scale from");
        }
        if (!is_card) {
            return {{sized.shape, cpu_alone_s(*machine, sized).value_or(0), Basis::scaled, machine->run}};
        }
        const std::optional<CardTime> time = card_alone(*machine, {}, sized);
        if (!time) {
            throw InputError(fmt::format("size {} does not fit in its memory", format_shape(sized.shape)));
        }
        return {{sized.shape, time->seconds, Basis::scaled, machine->run},
                machine->nearest(sized, true)->card_power_w};
    }

    DeviceInfo info_;
    std::span<const Run> all_;
    std::vector<const Run*> runs_;
    std::vector<MeasuredMachine> machines_;
    std::size_t described_ = 0;
};

std::vector<Witnessed> witnessed_in(const Plan& problem, std::span<const Run> runs) {
    std::vector<Witnessed> devices;
    for (const Run& run : runs) {
        const Plan& plan = run.plan;
        if (run.annotation.untrusted || plan.goal == Goal::probe || plan.workload != problem.workload ||
            plan.precision != problem.precision || plan.memory != problem.memory ||
            plan.device_memory_bytes > 0) {
            continue;
        }
        for (const std::string& id : plan.devices) {
            const DeviceInfo* info = device_in(run, id);
            if (info != nullptr &&
                std::ranges::none_of(devices, [&](Witnessed& device) { return device.adopt(run, id); })) {
                devices.emplace_back(run, *info, runs);
            }
        }
    }
    return devices;
}

/// `host` is the machine whose GPU the card would replace, or null.
Showing showing_of(const Card& card, const SizedWork& sized, const MeasuredMachine* host) {
    const std::optional<CardTime> time = host != nullptr ? card_alone(*host, {.card = card}, sized)
                                                         : card_time(sized, cost_of(card, sized), 1, 1);
    if (!time) {
        throw InputError(fmt::format("size {} does not fit in its memory", format_shape(sized.shape)));
    }
    const Interval spread = spread_of(card, sized, *time);
    return {{.shape = sized.shape,
             .seconds = time->seconds,
             .basis = Basis::data_sheet,
             .range_s = Interval{spread.low * time->seconds, spread.high * time->seconds}}};
}

/// `card` is what the user typed about the device, if anything.
Contender totalled(Contender contender, const Plan& problem, const Card* card,
                   const std::function<Showing(const SizedWork&)>& showing) {
    double flops = 0;
    contender.precision = problem.precision;
    contender.energy_j = 0;
    contender.energy_metered = true;
    for (const Shape& shape : problem.sizes) {
        const SizedWork sized(problem, shape);
        const auto [time, metered_w] = showing(sized);
        const double power_w = metered_w > 0 || card == nullptr ? metered_w : card->power_w;
        contender.sizes.push_back(time);
        contender.basis = std::max(contender.basis, time.basis);
        contender.seconds += time.seconds;
        if (time.range_s) {
            const Interval before = contender.range_s.value_or(Interval());
            contender.range_s = {before.low + time.range_s->low, before.high + time.range_s->high};
        }
        contender.energy_j = contender.energy_j && power_w > 0
                                 ? std::optional(*contender.energy_j + power_w * time.seconds)
                                 : std::nullopt;
        contender.energy_metered = contender.energy_metered && metered_w > 0 && time.basis == Basis::measured;
        flops += sized.flops;
    }
    contender.gflops = flops / contender.seconds / 1e9;
    if (card != nullptr && card->price > 0) {
        contender.price = card->price;
        contender.gflops_per_price = contender.gflops / card->price;
    }
    return contender;
}

} // namespace

Ranking rank(const Plan& problem, std::span<const Run> runs, const std::vector<Card>& cards,
             Criterion criterion) {
    Ranking ranking;
    const auto enter = [&](const Contender& contender,
                           const std::function<Showing(const SizedWork&)>& showing) {
        try {
            ranking.contenders.push_back(
                totalled(contender, problem, card_named(cards, contender.name), showing));
        } catch (const InputError& error) {
            ranking.left_out.push_back(
                printable(fmt::format("{}{} is left out: {}.", contender.name,
                                      contender.host.empty() ? "" : " on " + contender.host, error.what())));
        }
    };
    std::vector<Witnessed> devices = witnessed_in(problem, runs);
    for (Witnessed& device : devices) {
        enter(device.contender(), [&](const SizedWork& sized) { return device.showing(sized); });
    }
    // In an ideal host, a data sheet would beat the very card that it describes.
    const SizedWork first(problem, problem.sizes.front());
    const auto gpu = std::ranges::find_if(devices, [&](Witnessed& device) {
        return is_gpu(device.info()) && device.machine_nearest(first) != nullptr;
    });
    for (const Card& card : cards) {
        if (card.has_data_sheet()) {
            enter({.name = card.name, .is_best_case = !first.nears_peak}, [&](const SizedWork& sized) {
                if (problem.memory == MemoryMode::pageable && gpu == devices.end()) {
                    throw InputError("pageable copies depend on a host, and no GPU's has been measured");
                }
                return showing_of(card, sized, gpu != devices.end() ? gpu->machine_nearest(sized) : nullptr);
            });
        }
    }
    std::ranges::stable_sort(ranking.contenders, {}, [&](const Contender& contender) {
        const double figure = figure_of(contender, criterion).value_or(0);
        return std::tuple(figure == 0, criterion == Criterion::value ? -figure : figure, contender.seconds);
    });
    ranking.assumptions = assumptions(ranking, runs, criterion);
    std::vector<Card> sheets;
    for (const Contender& contender : ranking.contenders) {
        if (contender.basis == Basis::data_sheet) {
            sheets.push_back(*card_named(cards, contender.name));
        }
    }
    std::ranges::copy(sheet_assumptions(sheets, first), std::back_inserter(ranking.assumptions));
    if (gpu != devices.end() && !sheets.empty() &&
        (first.overflow != Overflow::passes || problem.memory == MemoryMode::pageable)) {
        ranking.assumptions.push_back(
            printable(fmt::format("Data sheets are taken to be fed as well as {} was on {}.",
                                  gpu->info().name, gpu->contender().host)));
    }
    return ranking;
}

std::optional<Interval> range_like_time(const Contender& contender, double figure) {
    if (!contender.range_s) {
        return std::nullopt;
    }
    return Interval{figure * contender.range_s->low / contender.seconds,
                    figure * contender.range_s->high / contender.seconds};
}

std::optional<Interval> range_like_rate(const Contender& contender, double figure) {
    const std::optional<Interval> factors = range_like_time(contender, 1);
    return factors ? std::optional(Interval{figure / factors->high, figure / factors->low}) : std::nullopt;
}

std::optional<Interval> range_of(const Contender& contender, Criterion criterion) {
    const std::optional<double> figure = figure_of(contender, criterion);
    return figure ? (criterion == Criterion::value ? range_like_rate : range_like_time)(contender, *figure)
                  : std::nullopt;
}

std::optional<double> figure_of(const Contender& contender, Criterion criterion) {
    if (criterion == Criterion::value) {
        return contender.gflops_per_price;
    }
    return criterion == Criterion::energy ? contender.energy_j : contender.seconds;
}

bool is_predicted(const Contender& contender, Criterion criterion) {
    return contender.basis != Basis::measured ||
           (criterion == Criterion::energy && !contender.energy_metered);
}

} // namespace splitpoint::whatif
