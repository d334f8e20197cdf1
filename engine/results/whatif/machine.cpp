#include "engine/results/whatif/machine.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/analysis/bottleneck.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/sizes.hpp"
#include "engine/results/whatif/emulation.hpp"
#include "kernels/api/device_id.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace splitpoint::whatif {
namespace {

/// What an accelerator on the CPU's own cores may use without a cap.
constexpr std::int64_t shared_device_bytes = 768 << 20;

constexpr std::array disturbances{"disturbed", "noise", "drift", "throttling", "other-process"};

/// A probe that the calibration passes by far was disturbed, or missed the units that the library uses.
double probed_peak(double probed, double calibrated) {
    constexpr double calibration_error = 1.2;
    if (probed > 0 && probed * calibration_error >= calibrated) {
        return probed;
    }
    return unknown_peak;
}

/// No peak lies below what a device really did.
double fastest_gflops(const SizedWork& sized, std::span<const Sighting> seen) {
    double gflops = 0;
    for (const auto& [fraction, seconds] : seen) {
        gflops = std::max(gflops, fraction * sized.flops / seconds / 1e9);
    }
    return gflops;
}

/// Makes the anchors of one run. Positions count in the plan's devices, and are past their end for one that
/// is missing.
class AnchorMaker {
public:
    AnchorMaker(const Run& run, const MeasuredMachine& machine, const Capacity& probed)
        : run_(run), machine_(machine), probed_(probed), cpu_(position_of(cpu_id)),
          card_(position_of(machine.card ? machine.card->id : "")) {}

    /// Nothing if the points tell of neither device.
    std::optional<Anchor> make(const Shape& shape, const analysis::PointList& all) const {
        Anchor anchor{SizedWork(run_.plan, shape)};
        const analysis::PointList points = comparable(analysis::without_superseded(all));
        const Point* fastest = nullptr;
        for (const Point* point : points) {
            sight(*point, anchor);
            analysis::keep_faster(fastest, *point);
        }
        if (fastest == nullptr) {
            return std::nullopt;
        }
        anchor.fastest = fastest->setting;
        std::ranges::sort(anchor.cpu_seen, {}, &Sighting::fraction);
        std::ranges::sort(anchor.card_seen, {}, &Sighting::fraction);
        std::ranges::sort(anchor.measured, {}, &Prediction::share);
        const Study* study = analysis::study_of(run_, shape);
        const std::span<const DeviceCost> costs =
            study != nullptr && study->model ? study->model->devices : std::span<const DeviceCost>();
        anchor.cpu = cpu_cost(anchor, cpu_ < costs.size() ? costs[cpu_] : DeviceCost());
        if (anchor.cpu && machine_.crowding(anchor.cpu->threads) > 1 &&
            (anchor.cpu_seen.empty() || anchor.cpu_seen.back().fraction < 1)) {
            // What it did on crowded cores says little of the CPU alone, which the calibration timed.
            anchor.cpu_seen.push_back({1, anchor.sized.flops / anchor.cpu->gflops / 1e9});
        }
        DeviceCost rates = card_ < costs.size() ? costs[card_] : traced_cost(points);
        if (!allows_native(run_.plan)) {
            rates.gflops = fastest_gflops(anchor.sized, anchor.card_seen); // Nothing calibrated it natively.
        }
        anchor.card = card_cost(anchor.sized, rates);
        anchor.card_peaks = card_peaks(anchor, rates);
        anchor.calibrated_gflops = anchor.card ? anchor.card->gflops : 0;
        if (anchor.card && !anchor.card_seen.empty() && anchor.card_seen.back().fraction > 0.5) {
            const auto [fraction, seconds] = anchor.card_seen.back();
            anchor.card = fitted_to(anchor.sized, *anchor.card, fraction, seconds);
        }
        return anchor.cpu || anchor.card ? std::optional(anchor) : std::nullopt;
    }

private:
    std::size_t position_of(const std::string& id) const {
        return std::ranges::find(run_.plan.devices, id) - run_.plan.devices.begin();
    }

    /// Our own points, of the method that models describe and of the block size that did best.
    analysis::PointList comparable(analysis::PointList points) const {
        const std::vector<MethodTraits>& methods = kind_of(run_.plan).methods;
        std::erase_if(points, [&](const Point* point) {
            return !is_usable(*point) || is_baseline(point->setting.strategy) ||
                   point->work.size() != run_.plan.devices.size() ||
                   (point->setting.method != Method::none && !methods.empty() &&
                    point->setting.method != methods.front().id);
        });
        const auto is_dynamic = [](const Point* point) {
            return point->setting.strategy == Strategy::dynamic;
        };
        if (!std::ranges::all_of(points, is_dynamic)) {
            std::erase_if(points, is_dynamic);
        }
        const Point* fastest = nullptr;
        for (const Point* point : points) {
            analysis::keep_faster(fastest, *point);
        }
        std::erase_if(points,
                      [&](const Point* point) { return point->setting.block != fastest->setting.block; });
        return points;
    }

    bool is_beside_sibling(const Point& point) const {
        for (int device = 0; device < std::ssize(point.work); ++device) {
            if (point.work[device].share > 0 && are_siblings(run_.plan, static_cast<int>(card_), device)) {
                return true;
            }
        }
        return false;
    }

    void sight(const Point& point, Anchor& anchor) const {
        const auto work_of = [&](std::size_t device) {
            return device < point.work.size() && point.work[device].share > 0 ? point.work[device]
                                                                              : DeviceWork();
        };
        const DeviceWork cpu = work_of(cpu_);
        const DeviceWork card = work_of(card_);
        const double median_s = analysis::measured(point).median_s;
        if (cpu.share + card.share > 1 - 1e-6) {
            anchor.measured.push_back({card.share, median_s});
        }
        // Finishing times are of one sample, so they are scaled to the median.
        const double last_s = std::ranges::max(point.work, {}, &DeviceWork::finish_s).finish_s;
        if (!(last_s > 0)) {
            return;
        }
        const double overlap_s = std::min(cpu.finish_s, card.finish_s);
        const double lost_s = overlap_s * (1 - 1 / machine_.crowding(run_.plan.threads));
        for (const auto& [work, seen] : {std::pair(&cpu, &anchor.cpu_seen), {&card, &anchor.card_seen}}) {
            // Waiting for another slice's copies is not this one's own slowness.
            if (work->finish_s > 0 && (work == &cpu || !is_beside_sibling(point))) {
                seen->push_back({work->share, (work->finish_s - lost_s) * median_s / last_s});
            }
        }
        if (card.share == 1 && card.energy_j) {
            anchor.card_power_w = *card.energy_j / median_s;
        }
    }

    std::optional<CpuCost> cpu_cost(const Anchor& anchor, const DeviceCost& calibrated) const {
        CpuCost cost{calibrated.gflops, calibrated.fixed_s, std::max(run_.plan.threads, 1)};
        if (!(cost.gflops > 0) && !anchor.cpu_seen.empty()) {
            const Sighting& most = anchor.cpu_seen.back();
            cost.gflops = most.fraction * anchor.sized.flops / most.seconds / 1e9;
        }
        const Capacity& probed = machine_.cpu_capacity;
        const int probed_threads = std::max(machine_.probed_threads, 1);
        cost.peak_threads = std::max(cost.threads, probed_threads);
        const double peak_gflops =
            probed_peak(probed.peak_gflops() * cost.peak_threads / probed_threads, cost.gflops);
        cost.peak_gflops_per_thread =
            std::max(peak_gflops, fastest_gflops(anchor.sized, anchor.cpu_seen)) / cost.peak_threads;
        return cost.gflops > 0 ? std::optional(cost) : std::nullopt;
    }

    Peaks card_peaks(const Anchor& anchor, const DeviceCost& rates) const {
        double gflops = probed_peak(probed_.peak_gflops(), rates.gflops);
        if (machine_.card) {
            const auto listed = machine_.card->peak_gflops.find(real_precision(run_.plan.precision));
            if (listed != machine_.card->peak_gflops.end() && listed->second > 0) {
                gflops = std::min(gflops, listed->second);
            }
        }
        return {std::max(gflops, fastest_gflops(anchor.sized, anchor.card_seen)),
                probed_peak(probed_.upload_bytes_per_s, rates.upload_bytes_per_s),
                probed_peak(probed_.download_bytes_per_s, rates.download_bytes_per_s)};
    }

    /// A run has a model only for a static split of two devices. A timeline shows the same rates.
    DeviceCost traced_cost(const analysis::PointList& points) const {
        DeviceCost cost;
        if (points.empty() || card_ == run_.plan.devices.size()) {
            return cost;
        }
        const Point* most = std::ranges::max(points, {}, [&](const Point* point) {
            return point->timeline.spans.empty() ? -1 : point->work[card_].share;
        });
        for (const analysis::Lane& lane : analysis::lanes_of(most->timeline)) {
            if (static_cast<std::size_t>(lane.device) != card_ || !(lane.busy_s > 0)) {
                continue;
            }
            const double rate = lane.amount / lane.busy_s;
            if (lane.activity == Activity::upload) {
                cost.upload_bytes_per_s = rate;
            } else if (lane.activity == Activity::download) {
                cost.download_bytes_per_s = rate;
            } else {
                cost.gflops = rate / 1e9;
            }
        }
        return cost;
    }

    std::optional<CardCost> card_cost(const SizedWork& sized, const DeviceCost& rates) const {
        const double any_way = std::max(rates.upload_bytes_per_s, rates.download_bytes_per_s);
        if (!machine_.card || !(rates.gflops > 0) || !(any_way > 0 || sized.resident)) {
            return std::nullopt;
        }
        CardCost cost{.upload_bytes_per_s = rates.upload_bytes_per_s > 0 ? rates.upload_bytes_per_s : any_way,
                      .download_bytes_per_s =
                          rates.download_bytes_per_s > 0 ? rates.download_bytes_per_s : any_way,
                      .memory_bytes = usable_bytes(*machine_.card),
                      .wastes_tiles = !machine_.card->shares_cpu_cores};
        if (rates.fixed_s > 0) {
            cost.fixed_s = rates.fixed_s;
        }
        if (const DeviceInfo* whole = machine_.whole_card(); whole != nullptr && whole->compute_units > 0) {
            cost.waste = waste_of_part(1, 1.0 * machine_.card->compute_units / whole->compute_units);
        }
        cost.gflops = sustained_gflops(sized, rates.gflops, cost.fixed_s, cost.waste);
        if (probed_.both_ways_bytes_per_s > 0 && probed_.upload_bytes_per_s > 0 &&
            probed_.download_bytes_per_s > 0) {
            cost.duplex = std::clamp(probed_.both_ways_bytes_per_s /
                                         (probed_.upload_bytes_per_s + probed_.download_bytes_per_s),
                                     0.5, 1.0);
        }
        return cost;
    }

    std::int64_t usable_bytes(const DeviceInfo& card) const {
        const std::int64_t cap = run_.plan.device_memory_bytes;
        if (card.shares_cpu_cores || card.memory_bytes <= 0) {
            return cap > 0 ? cap : shared_device_bytes;
        }
        const std::int64_t most = card.shares_host_memory && run_.hardware
                                      ? std::min(card.memory_bytes, run_.hardware->cpu.memory_bytes / 4)
                                      : card.memory_bytes;
        return cap > 0 ? std::min(cap, most) : most;
    }

    const Run& run_;
    const MeasuredMachine& machine_;
    Capacity probed_; ///< Of the card.
    std::size_t cpu_;
    std::size_t card_;
};

void check_is_evidence(const Run& run) {
    if (run.annotation.untrusted) {
        throw InputError(fmt::format("run {} is marked untrusted, so nothing is predicted from it", run.id));
    }
    if (run.plan.goal == Goal::probe) {
        throw InputError(
            fmt::format("run {} holds probes; start from a run that measured the sizes in question", run.id));
    }
    if (!run.hardware) {
        throw InputError(
            fmt::format("run {} is an imported table, which does not describe its machine", run.id));
    }
}

} // namespace

bool MeasuredMachine::has_cpu() const {
    return std::ranges::any_of(anchors, [](const Anchor& anchor) { return anchor.cpu.has_value(); });
}

const DeviceInfo* MeasuredMachine::whole_card() const {
    const auto found =
        std::ranges::find(hardware.devices, card ? kernels::whole_device_of(card->id) : "", &DeviceInfo::id);
    return found == hardware.devices.end() ? nullptr : &*found;
}

std::vector<Shape> MeasuredMachine::sizes() const {
    std::vector<Shape> shapes(anchors.size());
    std::ranges::transform(anchors, shapes.begin(), [](const Anchor& anchor) { return anchor.sized.shape; });
    return shapes;
}

const Anchor* MeasuredMachine::nearest(const SizedWork& sized, bool of_card) const {
    const auto has_device = [&](const Anchor& anchor) {
        return of_card ? anchor.card.has_value() : anchor.cpu.has_value();
    };
    const Anchor& found = *std::ranges::min_element(anchors, {}, [&](const Anchor& anchor) {
        return std::tuple(!has_device(anchor), anchor.sized.shape != sized.shape,
                          std::abs(std::log(anchor.sized.flops / sized.flops)));
    });
    return has_device(found) ? &found : nullptr;
}

double MeasuredMachine::crowding(int threads) const {
    if (!card || !card->shares_cpu_cores) {
        return 1;
    }
    const int cores = std::max(hardware.cpu.usable_cores, 1);
    return 1.0 * (threads + cores) / std::max(threads, cores);
}

std::vector<std::string> doubts_of(const Run& run) {
    std::vector<std::string> codes;
    for (const Warning& warning : run.warnings) {
        if (std::ranges::count(disturbances, warning.code) > 0) {
            codes.push_back(warning.code);
        }
    }
    return codes;
}

MeasuredMachine machine_of(const Run& run, const Run* probed, const std::string& card) {
    check_is_evidence(run);
    MeasuredMachine machine{.run = run.id, .plan = run.plan, .hardware = run.hardware.value_or(Hardware())};
    for (const std::string& id : run.plan.devices) {
        if (!machine.card && !is_cpu(id) && (card.empty() || card == id)) {
            const DeviceInfo* info = device_in(run, id);
            machine.card = info != nullptr ? *info : DeviceInfo{.id = id, .name = id};
        }
    }
    if (!card.empty() && !machine.card) {
        throw InputError(fmt::format("run {} used no accelerator {}", run.id, in_quotes(card)));
    }
    machine.doubts = doubts_of(run);
    const auto capacity = [&](const std::string& id) {
        return probed != nullptr && !probed->annotation.untrusted && is_same_device(run, *probed, id)
                   ? capacity_of(probed->probes, id, run.plan.precision)
                   : Capacity();
    };
    machine.cpu_capacity = capacity(cpu_id);
    machine.probed_threads = probed != nullptr ? probed->plan.threads : 0;
    machine.card_capacity = machine.card ? capacity(machine.card->id) : Capacity();
    const std::optional<Run> part =
        allows_native(run.plan) ? std::nullopt : std::optional(native_part_of(run));
    const Run& native = part ? *part : run;
    const AnchorMaker maker(native, machine, machine.card_capacity);
    for (const auto& [shape, points] : analysis::points_by_size(native.points)) {
        if (std::optional<Anchor> anchor = maker.make(shape, points)) {
            machine.anchors.push_back(std::move(*anchor));
        }
    }
    if (machine.anchors.empty()) {
        throw InputError(
            fmt::format("run {} has no {} point to predict from", run.id, part ? "native" : "measured"));
    }
    if (machine.nearest(machine.anchors.front().sized, true) == nullptr) {
        machine.card.reset();
    }
    add_emulated_points(machine, run);
    return machine;
}

MeasuredMachine empty_machine(const Plan& problem) {
    MeasuredMachine machine{.plan = problem};
    for (const Shape& shape : problem.sizes) {
        machine.anchors.push_back({SizedWork(problem, shape)});
    }
    std::ranges::stable_sort(machine.anchors, {}, [](const Anchor& anchor) { return anchor.sized.flops; });
    return machine;
}

} // namespace splitpoint::whatif
