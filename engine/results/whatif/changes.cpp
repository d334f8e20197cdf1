#include "engine/results/whatif/changes.hpp"

#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/whatif/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace splitpoint::whatif {
namespace {

constexpr std::array ways{&CardCost::upload_bytes_per_s, &CardCost::download_bytes_per_s};

/// Under this many operations a byte, a CPU waits for its memory.
bool is_memory_bound(const SizedWork& sized) {
    return sized.flops < 2 * sized.bytes();
}

/// How many threads' worth of work all the probed threads did together; 0 if that was not probed.
double probed_gain(const MeasuredMachine& machine, const SizedWork& sized) {
    const Capacity& cpu = machine.cpu_capacity;
    const double one = is_memory_bound(sized) ? cpu.one_thread_bytes_per_s : cpu.one_thread_gflops;
    const double all = is_memory_bound(sized) ? cpu.memory_bytes_per_s : cpu.gflops;
    return one > 0 && machine.probed_threads > 1 ? all / one : 0;
}

} // namespace

double reached_over(const MeasuredMachine& machine, double stored, double nominal) {
    // A link that carried more than it can was read while it idled.
    const double listed = pcie_bytes_per_s(machine.card ? machine.card->link : "").value_or(0);
    const double present = listed >= stored ? listed : stored / link_efficiency;
    // What holds the present link back is the host, which a slower link may not notice.
    if (nominal < present || machine.plan.memory == MemoryMode::pageable) {
        return std::min(stored, link_efficiency * nominal);
    }
    return std::min(stored / present, 1.0) * nominal;
}

bool feeds_data_sheets(const MeasuredMachine& machine, const SizedWork& sized) {
    return machine.has_gpu() && sized.overflow != Overflow::passes;
}

std::optional<CardCost> stored_cost(const MeasuredMachine& machine, const Changes& changes,
                                    const SizedWork& sized) {
    const Anchor* anchor = machine.nearest(sized, true);
    if (anchor == nullptr || !anchor->card) {
        return std::nullopt;
    }
    CardCost cost = *anchor->card;
    if (sized.overflow == Overflow::passes) {
        cost.fixed_s *= 1.0 * sized.shape.m / anchor->sized.shape.m;
    }
    CardCost held = held_under(anchor->card_peaks, anchor->sized, cost);
    if (changes.slice && sized.is_product) {
        // A slice starts from the rate as it was calibrated, and is held under its own part of the peak.
        held.gflops = cost.gflops;
        held.waste = cost.waste;
    }
    return held;
}

std::optional<CardCost> cost_of(const MeasuredMachine& machine, const Changes& changes,
                                const SizedWork& sized) {
    const std::optional<CardCost> stored = stored_cost(machine, changes, sized);
    if (!changes.card && !stored) {
        return std::nullopt;
    }
    CardCost cost = changes.card ? cost_of(*changes.card, sized) : *stored;
    if (changes.card && stored && feeds_data_sheets(machine, sized)) {
        for (const auto way : ways) {
            if (!sized.resident) {
                cost.*way = reached_over(machine, *stored.*way, parse_link(changes.card->link, "the link"));
            }
        }
        cost.duplex = stored->duplex;
        // In other work, most of that time is the stored card's own.
        cost.fixed_s = sized.nears_peak ? stored->fixed_s : cost.fixed_s;
    }
    double part = changes.rate_factor;
    if (changes.slice) {
        const double sliced = 1.0 * *changes.slice / machine.card->compute_units;
        part *= sliced;
        if (sliced < 1 && sized.is_product) {
            // What held the whole card back, its power limit or a link that barely kept up, spares a slice.
            cost.gflops = std::lerp(std::max(machine.nearest(sized, true)->calibrated_gflops, cost.gflops),
                                    cost.gflops, sliced);
        }
    }
    cost.gflops = std::min(cost.gflops, cost.peak_gflops) * part;
    cost.peak_gflops *= part;
    cost.waste = waste_of_part(cost.waste, part);
    if (changes.slice && changes.cards > 1) {
        cost.memory_bytes /= changes.cards;
        for (const auto way : ways) {
            cost.*way /= changes.cards;
        }
    }
    cost.memory_bytes = changes.memory_bytes.value_or(cost.memory_bytes);
    for (const auto way : ways) {
        if (stored && machine.plan.memory == MemoryMode::pageable) {
            // The host's copying is the limit, and all cards share it.
            cost.*way = std::min(cost.*way, *stored.*way / changes.cards);
        }
        cost.*way *= changes.link_factor;
        if (const double host = machine.cpu_capacity.memory_bytes_per_s; host > 0 && changes.cards > 1) {
            // Several cards draw on one host memory, but together never get less than one did.
            cost.*way = std::min(cost.*way, std::max(host, cost.*way) / changes.cards);
        }
    }
    return cost;
}

bool is_on_cpu_cores(const MeasuredMachine& machine, const Changes& changes) {
    return !changes.card && machine.card && machine.card->shares_cpu_cores;
}

double cpu_speedup(const MeasuredMachine& machine, const SizedWork& sized, int cores) {
    const double gain = probed_gain(machine, sized);
    const double probed = machine.probed_threads;
    const auto rate = [&](double threads) {
        if (gain == 0) {
            return is_memory_bound(sized) ? std::sqrt(threads) : threads;
        }
        // Amdahl's law through the two probes. Further cores bring their own arithmetic, but no memory.
        const double serial = std::clamp((probed / gain - 1) / (probed - 1), 0.0, 1.0);
        return threads / (1 + serial * ((is_memory_bound(sized) ? threads : std::min(threads, probed)) - 1));
    };
    return rate(cores) / rate(std::max(machine.plan.threads, 1));
}

std::string describe(const Changes& changes) {
    std::vector<std::string> parts;
    if (changes.card) {
        parts.push_back(printable(changes.card->name));
    }
    if (changes.slice) {
        parts.push_back(changes.cards > 1 ? fmt::format("{} slices of {}", changes.cards, *changes.slice)
                                          : fmt::format("a slice of {}", *changes.slice));
    } else if (changes.cards > 1) {
        parts.push_back(fmt::format("{} GPUs", changes.cards));
    }
    if (changes.rate_factor != 1) {
        parts.push_back(fmt::format("{:.3g}x the GPU rate", changes.rate_factor));
    }
    if (changes.link_factor != 1) {
        parts.push_back(fmt::format("{:.3g}x the link speed", changes.link_factor));
    }
    if (changes.memory_bytes) {
        parts.push_back(format_bytes(*changes.memory_bytes) + " of GPU memory");
    }
    if (changes.cores) {
        parts.push_back(counted(*changes.cores, "core"));
    }
    return analysis::listed(parts);
}

std::vector<std::string> assumptions(const MeasuredMachine& machine, const Changes& changes) {
    const SizedWork& sized = machine.anchors.back().sized;
    std::vector<std::string> notes;
    const auto note = [&](bool applies, const std::string& text) {
        if (applies) {
            notes.push_back(text);
        }
    };
    const bool on_cpu_cores = is_on_cpu_cores(machine, changes);
    const bool staged = machine.plan.memory == MemoryMode::pageable;
    const auto others =
        std::ssize(machine.plan.devices) - std::ranges::count(machine.plan.devices, cpu_id) - 1;
    note(others > 0 && machine.card,
         fmt::format("Run {} used {} accelerators. The stored machine here has only {}.", machine.run,
                     others + 1, machine.card ? printable(machine.card->id) : ""));
    note(!machine.doubts.empty(),
         fmt::format("Run {} was disturbed ({}), and so is every prediction from it.", machine.run,
                     analysis::listed(machine.doubts)));
    if (changes.card) {
        notes.push_back(fmt::format(
            "The card is taken to reach {:.0f}% of its data sheet's peak and {:.0f}% of its bandwidth, {}.",
            100 * peak_efficiency(*changes.card, sized.precision), 100 * bandwidth_efficiency,
            feeds_data_sheets(machine, sized)
                ? "and to be fed by this host as well as the stored GPU was"
                : fmt::format("and {:.0f}% of its link", 100 * link_efficiency)));
        std::ranges::copy(sheet_assumptions({*changes.card}, sized), std::back_inserter(notes));
    }
    note(sized.indivisible,
         "This workload is modelled as an upload, one call at a steady rate, and a download.");
    note(!sized.is_product && !sized.indivisible,
         "This workload is modelled as an even pipeline on devices that never wait for each other, which is "
         "coarser than the simulated schedules of gemm.");
    note(on_cpu_cores,
         "The stored accelerator is the CPU's own cores, so more of it adds nothing, and it says "
         "nothing of a GPU. Choose a data sheet for that.");
    note(!changes.card && !machine.card, "The run used no GPU. Choose a data sheet to add one.");
    note(!machine.has_cpu(), machine.run > 0
                                 ? "The run did not use the CPU, so only the GPU alone is predicted."
                                 : "No CPU has been measured on this problem, so only the GPU alone is "
                                   "predicted. Measure one to see a split.");
    note(changes.cores && probed_gain(machine, sized) == 0,
         is_memory_bound(sized)
             ? "Without probes of this CPU, bandwidth is taken to grow as the root of the cores."
             : "Without probes of this CPU, every core is taken to be as fast as the first.");
    note(changes.slice && !sized.is_product,
         "A slice's rate is taken to follow its size, though memory-bound work often keeps more of it.");
    note(changes.slice && !machine.whole_card()->slice_sizes.empty() &&
             std::ranges::count(machine.whole_card()->slice_sizes, *changes.slice) == 0,
         "This card has no slice of that size, so the prediction cannot be checked on it.");
    note(changes.slice && changes.cards > 1, "The slices share one link and one memory.");
    note(changes.cards > 1 && !changes.slice && !on_cpu_cores && !staged,
         machine.cpu_capacity.memory_bytes_per_s > 0
             ? "Each GPU has a link of its own, and all draw on the host's probed memory bandwidth."
             : "Each GPU has a link of its own. Without probes, the host's memory is taken to keep up.");
    note(staged && (changes.card || changes.link_factor != 1 || changes.cards > 1),
         machine.card
             ? "The operands are pageable, so the host's copying is taken for the limit: all GPUs share "
               "its rate, and a better slot alone adds nothing."
             : "The operands are pageable, so the host's copying may limit before any link does.");
    return notes;
}

} // namespace splitpoint::whatif
