#include "engine/results/whatif/ranking.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/whatif/emulation.hpp"
#include "engine/results/whatif/witnessed.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::whatif {
namespace {

/// `host` is the machine whose GPU the card would replace, or null.
Showing showing_of(const Card& card, const SizedWork& sized, const MeasuredMachine* host) {
    const CardTime time = must_fit(host != nullptr ? card_alone(*host, {.card = card}, sized)
                                                   : card_time(sized, cost_of(card, sized), 1, 1),
                                   sized);
    const Interval spread = spread_of(card, sized, time);
    return {{.shape = sized.shape,
             .seconds = time.seconds,
             .basis = Basis::data_sheet,
             .range_s = Interval{spread.low * time.seconds, spread.high * time.seconds}}};
}

/// `card` is what the user typed about the device, if anything.
Contender totalled(Contender contender, const Plan& problem, const Card* card,
                   const std::function<Showing(const SizedWork&)>& showing) {
    double flops = 0;
    contender.precision = problem.precision;
    contender.energy_j = 0;
    contender.energy_metered = true;
    for (const Shape& shape : problem.sizes) {
        SizedWork sized(problem, shape);
        if (contender.is_emulated) {
            sized.emulation = accuracy_of(problem);
        }
        const auto [time, metered_w] = showing(sized);
        const double power_w = metered_w > 0 || card == nullptr ? metered_w : card->power_w;
        contender.sizes.push_back(time);
        contender.basis = std::max(contender.basis, time.basis);
        if (time.range_s || contender.range_s) {
            const Interval before =
                contender.range_s.value_or(Interval{contender.seconds, contender.seconds});
            const Interval own = time.range_s.value_or(Interval{time.seconds, time.seconds});
            contender.range_s = {before.low + own.low, before.high + own.high};
        }
        contender.seconds += time.seconds;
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

/// `entry` has only its names.
Contender by_both_methods(Contender entry, const Plan& problem, const Card* card,
                          const std::function<Showing(const SizedWork&)>& showing) {
    Contender native = totalled(entry, problem, card, showing);
    if (may_ask_for_emulation(problem)) {
        entry.is_emulated = true;
        entry.is_runnable = !entry.host.empty() || card == nullptr || card->runs_cuda();
        try {
            native.emulated = std::make_shared<Contender>(totalled(entry, problem, card, showing));
        } catch (const InputError& error) {
            native.no_emulation = error.what();
        }
    }
    return native;
}

/// What the figures of emulation take for granted.
std::vector<std::string> emulation_notes(const Ranking& ranking, const std::vector<Card>& cards,
                                         double accuracy) {
    std::vector<Card> sheets;
    bool emulates = false;
    for (const Contender& contender : ranking.contenders) {
        emulates = emulates || contender.emulated;
        if (contender.emulated && contender.basis == Basis::data_sheet) {
            sheets.push_back(*card_named(cards, contender.name));
        }
    }
    std::vector<std::string> notes;
    if (emulates) {
        notes.push_back(
            fmt::format("The emulated time is that of the same product on int8 matrix units, {}. The "
                        "order and all other figures are of native arithmetic.",
                        accuracy == 0 ? "at native accuracy" : "to " + spell_scalar(accuracy)));
    }
    if (!sheets.empty()) {
        notes.push_back(emulation_assumption(sheets, 0));
    }
    return notes;
}

} // namespace

Ranking rank(const Plan& problem, std::span<const Run> runs, const std::vector<Card>& cards,
             Criterion criterion) {
    Ranking ranking;
    const auto enter = [&](const Contender& contender,
                           const std::function<Showing(const SizedWork&)>& showing) {
        try {
            ranking.contenders.push_back(
                by_both_methods(contender, problem, card_named(cards, contender.name), showing));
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
    sort_by(ranking.contenders, criterion);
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
    ranking.accuracy = accuracy_of(problem);
    std::ranges::copy(emulation_notes(ranking, cards, ranking.accuracy),
                      std::back_inserter(ranking.assumptions));
    return ranking;
}

void sort_by(std::vector<Contender>& contenders, Criterion criterion) {
    std::ranges::stable_sort(contenders, {}, [&](const Contender& contender) {
        const double figure = figure_of(contender, criterion).value_or(0);
        return std::tuple(figure == 0, criterion == Criterion::value ? -figure : figure, contender.seconds);
    });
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
