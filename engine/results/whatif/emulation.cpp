#include "engine/results/whatif/emulation.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/sizes.hpp"
#include "engine/results/analysis/tradeoff.hpp"
#include "engine/results/whatif/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace splitpoint::whatif {
namespace {

/// What is known of the stored card's int8 units without having seen them emulate.
struct IntegerUnits {
    double gops = 0;
    double peak_gops = unknown_peak;
    double ops_per_byte = CardCost().ops_per_byte;
    bool is_listed = false; ///< The catalogue gave the rate; otherwise a probe did.
    bool are_absent = false;
};

/// Null if the catalogue lacks it.
const Card* sheet_of(const DeviceInfo& device) {
    const auto found = std::ranges::find(catalogue(), device.name, &Card::driver_name);
    return found == catalogue().end() || device.name.empty() ? catalogue_card(device.name) : &*found;
}

IntegerUnits integer_units_of(const MeasuredMachine& machine) {
    const Capacity& probed = machine.card_capacity;
    IntegerUnits units{.gops = integer_efficiency * probed.int8_gops};
    double bytes_per_s = probed.memory_bytes_per_s;
    if (probed.int8_gops > 0) {
        units.peak_gops = probed.int8_gops;
    }
    const DeviceInfo* whole = machine.whole_card();
    const Card* sheet = whole != nullptr ? sheet_of(*whole) : nullptr;
    units.are_absent = sheet != nullptr && sheet->lacks_int8_units;
    if (sheet != nullptr && sheet->int8_gops > 0 && machine.card) {
        const double part =
            whole->compute_units > 0 ? 1.0 * machine.card->compute_units / whole->compute_units : 1;
        units.peak_gops = std::min(units.peak_gops, part * sheet->int8_gops);
        units.gops = std::min(units.peak_gops, part * integer_efficiency * sheet->int8_gops);
        units.is_listed = true;
        bytes_per_s = bytes_per_s > 0 ? bytes_per_s : part * bandwidth_efficiency * sheet->memory_bytes_per_s;
    }
    if (units.gops > 0 && bytes_per_s > 0) {
        units.ops_per_byte = units.gops * 1e9 / bytes_per_s;
    }
    return units;
}

/// Only its link, memory and latencies are those of native arithmetic.
Anchor emulating_anchor(const Anchor& native, double accuracy, const IntegerUnits& units) {
    Anchor anchor{.sized = native.sized, .card_seen = native.emulated_seen, .card_peaks = native.card_peaks};
    anchor.sized.emulation = accuracy;
    CardCost cost = native.card.value_or(CardCost());
    cost.gflops = units.gops;
    cost.ops_per_byte = units.ops_per_byte;
    if (!anchor.card_seen.empty()) {
        const auto [fraction, seconds] = anchor.card_seen.back();
        if (cost.gflops == 0) {
            // As if all of its time were int8 products: a lower bound, which the fit raises.
            cost.gflops = fraction * integer_ops(anchor.sized) / seconds / 1e9;
        }
        cost = fitted_to(anchor.sized, cost, fraction, seconds);
    }
    anchor.card = cost;
    anchor.calibrated_gflops = cost.gflops;
    anchor.card_peaks.gflops = std::max(units.peak_gops, cost.gflops);
    anchor.card_power_w = native.emulated_power_w;
    return anchor;
}

void require_emulation(const MeasuredMachine& machine, const IntegerUnits& units) {
    if (!machine.card || device_kind(machine.card->id) != DeviceKind::cuda) {
        throw InputError("no emulation through OpenCL");
    }
    if (!machine.no_emulation.empty() || units.are_absent) {
        throw InputError(units.are_absent ? no_integer_units : machine.no_emulation);
    }
    if (units.gops == 0) {
        throw InputError("int8 rate not probed");
    }
}

std::string rate_origin(const MeasuredMachine& machine, const MeasuredMachine& twin, const Changes& changes) {
    const double accuracy = accuracy_of(machine.plan);
    if (changes.card) {
        return emulation_assumption({*changes.card}, accuracy);
    }
    if (!twin.is_rate_assumed) {
        return fmt::format("Emulation is predicted from the emulated points of run {}.", machine.run);
    }
    return fmt::format(
        "Run {} did not emulate on its GPU, so emulation{} is predicted from the int8 peak {}.", machine.run,
        accuracy_phrase(accuracy),
        integer_units_of(machine).is_listed ? "in the catalogue" : "that was probed");
}

void add_emulated_point(Anchor& anchor, const Point& point, std::size_t card, std::size_t cpu) {
    const DeviceWork& work = point.work[card];
    const double median_s = analysis::measured(point).median_s;
    const double last_s = std::ranges::max(point.work, {}, &DeviceWork::finish_s).finish_s;
    if (!(work.finish_s > 0) ||
        work.share + (cpu < point.work.size() ? point.work[cpu].share : 0) < 1 - 1e-6) {
        return;
    }
    anchor.emulated_measured.push_back({work.share, median_s});
    anchor.emulated_seen.push_back({work.share, work.finish_s * median_s / last_s});
    if (work.share == 1 && work.energy_j) {
        anchor.emulated_power_w = *work.energy_j / median_s;
    }
}

} // namespace

bool shows_emulation(const DeviceWork& work) {
    return work.share > 0 && work.emulated && work.emulated->fraction > 0.5 && work.emulated->declined == 0;
}

Run native_part_of(const Run& run) {
    Run part{.id = run.id, .plan = run.plan, .hardware = run.hardware, .studies = run.studies};
    for (const analysis::TradeoffAnswer& answer : analysis::tradeoff_answers(run)) {
        const auto device = static_cast<std::size_t>(answer.tradeoff->device);
        Point point{.id = static_cast<int>(part.points.size()),
                    .setting = {.shape = answer.shape, .method = Method::native},
                    .timing = answer.native->timing};
        point.setting.shares.resize(run.plan.devices.size());
        point.work.resize(run.plan.devices.size());
        point.setting.shares.at(device) = 1;
        point.work.at(device) = {.share = 1, .finish_s = answer.native->timing.median_s};
        for (const Point& emulated : run.points) {
            if (emulated.setting.shape == answer.shape && emulated.setting.method == Method::emulated &&
                analysis::sole_device(emulated) == answer.tradeoff->device) {
                point.timeline = emulated.timeline;
            }
        }
        std::erase_if(point.timeline.spans, [](const Span& span) {
            return span.activity != Activity::upload && span.activity != Activity::download;
        });
        part.points.push_back(std::move(point));
    }
    for (Study& study : part.studies) {
        for (DeviceCost& cost : study.model ? std::span(study.model->devices) : std::span<DeviceCost>()) {
            cost.gflops = 0;
        }
    }
    return part;
}

void add_emulated_points(MeasuredMachine& machine, const Run& run) {
    if (!machine.card || !allows_emulation(run.plan)) {
        return;
    }
    const std::vector<std::string>& ids = run.plan.devices;
    const std::size_t card = std::ranges::find(ids, machine.card->id) - ids.begin();
    const std::size_t cpu = std::ranges::find(ids, cpu_id) - ids.begin();
    auto by_size = analysis::points_by_size(run.points);
    for (Anchor& anchor : machine.anchors) {
        for (const Point* point : analysis::without_superseded(by_size[anchor.sized.shape])) {
            if (point->setting.method != Method::emulated) {
                continue;
            }
            if (is_usable(*point) && point->work.size() == ids.size() && shows_emulation(point->work[card])) {
                add_emulated_point(anchor, *point, card, cpu);
            } else if (point->status == PointStatus::skipped &&
                       point->message.find("needs int8 matrix units") != std::string::npos &&
                       analysis::sole_device(*point) == static_cast<int>(card)) {
                machine.no_emulation = no_integer_units;
            }
        }
        std::ranges::sort(anchor.emulated_seen, {}, &Sighting::fraction);
        std::ranges::sort(anchor.emulated_measured, {}, &Prediction::share);
    }
}

const Anchor* nearest_emulated(const MeasuredMachine& machine, const SizedWork& sized) {
    const auto lacks_it = [](const Anchor& anchor) { return !anchor.card || anchor.emulated_seen.empty(); };
    const Anchor& found = *std::ranges::min_element(machine.anchors, {}, [&](const Anchor& anchor) {
        return std::tuple(lacks_it(anchor), anchor.sized.shape != sized.shape,
                          std::abs(std::log(anchor.sized.flops / sized.flops)));
    });
    return lacks_it(found) ? nullptr : &found;
}

MeasuredMachine emulating(const MeasuredMachine& machine, const Changes& changes, const SizedWork& sized) {
    const Anchor* seen = nearest_emulated(machine, sized);
    // A data sheet takes only the host from the stored machine, and the same one as for native arithmetic.
    const IntegerUnits units = changes.card ? IntegerUnits() : integer_units_of(machine);
    if (changes.card) {
        require_integer_units(*changes.card);
    } else if (seen == nullptr) {
        require_emulation(machine, units);
    }
    MeasuredMachine twin{.run = machine.run,
                         .plan = machine.plan,
                         .hardware = machine.hardware,
                         .card = machine.card,
                         .cpu_capacity = machine.cpu_capacity,
                         .probed_threads = machine.probed_threads,
                         .anchors = {Anchor{sized}},
                         .emulation = accuracy_of(machine.plan),
                         .is_rate_assumed = seen == nullptr};
    if (const Anchor* cpu = machine.nearest(sized, false)) {
        twin.anchors.front() = {.sized = cpu->sized, .cpu = cpu->cpu, .cpu_seen = cpu->cpu_seen};
    }
    if (const Anchor* card = seen != nullptr && !changes.card ? seen : machine.nearest(sized, true)) {
        twin.anchors.push_back(changes.card ? *card
                                            : emulating_anchor(*card, accuracy_of(machine.plan), units));
        twin.anchors.back().cpu.reset();
    }
    return twin;
}

std::optional<EmulatedForecast> emulated_forecast(const MeasuredMachine& machine, const Changes& changes,
                                                  const Forecast& native) {
    if (!may_ask_for_emulation(machine.plan) || (!changes.card && !machine.has_gpu())) {
        return std::nullopt;
    }
    EmulatedForecast result{.is_runnable = !changes.card || changes.card->runs_cuda()};
    try {
        const MeasuredMachine twin = emulating(machine, changes, SizedWork(machine.plan, native.shape));
        const Forecast predicted = forecast(twin, changes, native.shape);
        if (predicted.curve.empty() || predicted.curve.back().share == 0) {
            throw InputError(too_little_memory);
        }
        result.forecast = predicted;
        result.sentence = emulated_answer(predicted, native, accuracy_of(machine.plan), result.is_runnable);
        result.assumption = rate_origin(machine, twin, changes);
    } catch (const InputError& error) {
        result.obstacle = error.what();
        result.sentence = fmt::format("Emulation is not predicted for this GPU: {}.", result.obstacle);
    }
    return result;
}

std::string emulation_assumption(const std::vector<Card>& cards, double accuracy) {
    const bool are_all_known =
        std::ranges::all_of(cards, [](const Card& card) { return card.is_built_in() && card.runs_cuda(); });
    return joined(
        {fmt::format("Emulation{} is taken to reach {:.0f}% of a data sheet's int8 peak, on data that need "
                     "as few moduli as random numbers do.",
                     accuracy_phrase(accuracy), 100 * integer_efficiency),
         are_all_known ? "" : "Splitpoint itself emulates only on NVIDIA cards and on the CPU."},
        " ");
}

} // namespace splitpoint::whatif
