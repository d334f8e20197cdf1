#include "engine/results/whatif/witnessed.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/sizes.hpp"
#include "engine/results/analysis/tradeoff.hpp"
#include "engine/results/whatif/emulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace splitpoint::whatif {
namespace {

/// The moduli of a user's own operands say nothing of other people's.
bool has_usual_operands(const Plan& plan) {
    return plan.a_file.empty();
}

bool is_of_the_method(const Plan& plan, const Point& point, std::ptrdiff_t device, const SizedWork& sized) {
    if (!sized.emulation) {
        // A shortcut would rank the algorithm, and not the device.
        return !is_shortcut(plan, point.setting.method) && !asks_for_emulation(point.setting);
    }
    return point.setting.method == Method::emulated && accuracy_of(plan) == sized.emulation &&
           has_usual_operands(plan) && device < std::ssize(point.work) && shows_emulation(point.work[device]);
}

/// Time against error has accuracies, and perhaps a method, that the run's points lack.
const Alternative* alternative_in(const Run& run, std::ptrdiff_t device, const SizedWork& sized) {
    const Study* study = analysis::study_of(run, sized.shape);
    if (study == nullptr || !study->tradeoff || study->tradeoff->device != device ||
        (sized.emulation && !has_usual_operands(run.plan))) {
        return nullptr;
    }
    for (const Alternative& each : study->tradeoff->alternatives) {
        if (each.precision == sized.precision && (each.moduli > 0) == sized.emulation.has_value() &&
            each.accuracy == sized.emulation.value_or(0) && !analysis::is_wrong(each) &&
            !analysis::was_declined(each)) {
            return &each;
        }
    }
    return nullptr;
}

} // namespace

CardTime must_fit(const std::optional<CardTime>& time, const SizedWork& sized) {
    if (!time) {
        throw InputError(sized.emulation
                             ? too_little_memory
                             : fmt::format("size {} does not fit in its memory", format_shape(sized.shape)));
    }
    return *time;
}

bool Witnessed::adopt(const Run& run, const std::string& id) {
    const bool same = id == info_.id && is_same_device(*runs_.front(), run, id);
    if (same) {
        // A CPU is ranked with all the threads that it was ever given, but for those that fed GPUs.
        const auto weaker = std::ranges::find_if(
            runs_, [&](const Run* other) { return is_cpu(id) && other->plan.threads < run.plan.threads; });
        runs_.insert(weaker, &run);
        const int most = runs_.front()->plan.threads;
        std::erase_if(runs_,
                      [&](const Run* other) { return is_cpu(id) && 4 * other->plan.threads < 3 * most; });
    }
    return same;
}

Contender Witnessed::contender() const {
    return {
        .name = info_.name, .host = runs_.front()->hardware.value_or(Hardware()).host, .device = info_.id};
}

Showing Witnessed::showing(const SizedWork& sized) {
    for (const Run* run : runs_) {
        if (const auto found = measured_in(*run, sized)) {
            return *found;
        }
    }
    return sized.emulation ? scaled_emulation(sized) : scaled(sized);
}

const MeasuredMachine* Witnessed::machine_nearest(const SizedWork& sized) {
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

const Run* Witnessed::probes_of(const Run& run) const {
    const auto probed = std::ranges::find_if(all_, [&](const Run& other) {
        return other.plan.goal == Goal::probe && is_same_device(run, other, info_.id);
    });
    return probed == all_.end() ? nullptr : &*probed;
}

std::optional<Showing> Witnessed::measured_in(const Run& run, const SizedWork& sized) const {
    const Point* fastest = nullptr;
    const auto position = std::ranges::find(run.plan.devices, info_.id) - run.plan.devices.begin();
    analysis::PointList alone;
    for (const Point& point : run.points) {
        if (point.setting.shape == sized.shape && analysis::sole_device(point) == position &&
            is_of_the_method(run.plan, point, position, sized)) {
            alone.push_back(&point);
        }
    }
    for (const Point* point : analysis::without_superseded(alone)) {
        analysis::keep_faster(fastest, *point);
    }
    const Alternative* alternative = alternative_in(run, position, sized);
    if (fastest == nullptr && alternative == nullptr) {
        return std::nullopt;
    }
    SizedWork own(run.plan, sized.shape);
    own.emulation = sized.emulation;
    if (own != sized) {
        return std::nullopt;
    }
    const Timing timing = fastest != nullptr ? analysis::measured(*fastest) : alternative->timing;
    const double joules = fastest != nullptr && position < std::ssize(fastest->work)
                              ? fastest->work[position].energy_j.value_or(0)
                              : 0;
    return Showing{{sized.shape, timing.median_s, Basis::measured, run.id, timing.interval_s},
                   joules / timing.median_s};
}

Showing Witnessed::scaled(const SizedWork& sized) {
    const MeasuredMachine* machine = machine_nearest(sized);
    if (machine == nullptr) {
        throw InputError("no run has a point to scale from");
    }
    if (is_cpu(info_.id)) {
        return {{sized.shape, cpu_alone_s(*machine, sized).value_or(0), Basis::scaled, machine->run}};
    }
    return {
        {sized.shape, must_fit(card_alone(*machine, {}, sized), sized).seconds, Basis::scaled, machine->run},
        machine->nearest(sized, true)->card_power_w};
}

Showing Witnessed::scaled_emulation(const SizedWork& sized) {
    const MeasuredMachine* nearest = is_gpu(info_) ? machine_nearest(sized) : nullptr;
    if (nearest == nullptr) {
        throw InputError(""); // Only a GPU's int8 rate is modelled.
    }
    // Any run that saw it emulate knows more than one that did not.
    const auto distance = [&](const MeasuredMachine& machine) {
        const Anchor* seen = has_usual_operands(machine.plan) ? nearest_emulated(machine, sized) : nullptr;
        return seen == nullptr ? std::numeric_limits<double>::infinity()
                               : std::abs(std::log(seen->sized.flops / sized.flops));
    };
    MeasuredMachine machine = *std::ranges::min_element(machines_, {}, distance);
    if (std::isinf(distance(machine))) {
        machine = *nearest;
        for (Anchor& anchor : machine.anchors) {
            anchor.emulated_seen.clear();
        }
    }
    const MeasuredMachine twin = emulating(machine, {}, sized);
    const CardTime time = must_fit(card_alone(twin, {}, sized), sized);
    Showing showing{{sized.shape, time.seconds, Basis::scaled, twin.run}, twin.anchors.back().card_power_w};
    if (const std::optional<Interval> spread = spread_of(twin, {}, sized, time)) {
        showing.time.basis = Basis::data_sheet;
        showing.time.range_s = {spread->low * time.seconds, spread->high * time.seconds};
    }
    return showing;
}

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

} // namespace splitpoint::whatif
