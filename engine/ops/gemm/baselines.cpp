#include "engine/ops/gemm/baselines.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/ops/common/timing.hpp"
#include "engine/runtime/execute/routes.hpp"
#include "kernels/api/device_id.hpp"
#include "kernels/api/error.hpp"

#include <fmt/core.h>

#include <set>

namespace splitpoint::ops::gemm {
namespace {

class VendorPart final : public execute::Part {
public:
    VendorPart(execute::Unit& unit, const Product& product, std::unique_ptr<kernels::VendorOffload> library)
        : unit_(unit), product_(product), library_(std::move(library)) {}

    int tile = 0;

    /// The library allocates for itself, and must not find the device filled by the points sampled between.
    void arm(Purpose /*purpose*/) override {
        if (unit_.station->held_bytes() > unit_.info.memory_bytes / 3) {
            unit_.station->release_buffers();
        }
    }

    void run(double /*start_s*/, const std::function<void()>& launched) override {
        launched();
        library_->gemm(product_.call, product_.host, tile);
    }

    /// The library does not tell what it moves, or when.
    DeviceWork report(std::vector<Span>& /*spans*/) override {
        return {.share = 1,
                .computes_in = product_.call.precision,
                .transfer = unaided_route(unit_, product_.stores())};
    }

private:
    execute::Unit& unit_;
    Product product_;
    std::unique_ptr<kernels::VendorOffload> library_;
};

/// Powers of two and even divisions of the longest side, largest first.
std::set<int, std::greater<>> tile_candidates(const kernels::Gemm& product) {
    constexpr std::int64_t largest = 16384;
    constexpr std::int64_t smallest = 128;
    const std::int64_t side = std::max({product.m, product.n, product.k});
    std::set<int, std::greater<>> tiles;
    for (std::int64_t tile = smallest; tile <= largest && (tile < side || tile == smallest); tile *= 2) {
        tiles.insert(static_cast<int>(tile));
    }
    for (const std::int64_t parts : {1, 2, 3, 4}) {
        const std::int64_t tile = schedule::round_up(schedule::ceil_div(side, parts), 32);
        tiles.insert(static_cast<int>(std::clamp(tile, smallest, largest)));
    }
    return tiles;
}

int fastest_tile(execute::Unit& unit, const Gemm& call, VendorPart& part) {
    int best = 0;
    double best_s = 0;
    double previous_s = 0;
    std::string failure;
    for (const int tile : tile_candidates(call)) {
        part.tile = tile;
        try {
            const double seconds = typical_seconds(alone(unit, part), 0.05);
            if (best == 0 || seconds < best_s) {
                best = tile;
                best_s = seconds;
            }
            // Small tiles upload the operands over and over, so a steep rise only goes on.
            if (seconds > 1.5 * best_s && seconds > previous_s && seconds > 0.1) {
                break;
            }
            previous_s = seconds;
        } catch (const kernels::DeviceError& error) {
            failure = error.what(); // A large tile may not fit where a smaller one does.
        }
    }
    if (best == 0) {
        throw kernels::DeviceError(failure);
    }
    return best;
}

class VendorTrial final : public Trial {
public:
    VendorTrial(std::unique_ptr<Trial> trial, int tile) : trial_(std::move(trial)), tile_(tile) {}

    Execution execute(Purpose purpose) override { return trial_->execute(purpose); }
    int tile() const override { return tile_; }

private:
    std::unique_ptr<Trial> trial_;
    int tile_;
};

schedule::Schedule one_call(const execute::Unit& unit, const Product& product, Form form) {
    return plan(product.call, {product.result()}, {.form = form, .padded = false}, product.placement(unit))
        ->schedule();
}

std::unique_ptr<Trial> whole_copies_trial(const Divider& divider, execute::Unit& unit, const Product& product,
                                          schedule::Schedule schedule) {
    const schedule::Footprint footprint = unit.station->footprint_of(schedule, unit.index);
    if (!unit.station->limits().admit(footprint)) {
        throw Unsuitable(fmt::format("whole copies need {}, and {} may use {}",
                                     format_bytes(footprint.total_bytes()), unit.info.id,
                                     format_bytes(unit.station->limits().total_bytes)));
    }
    return divider.prepare(
        unit, accelerator_part(unit, product, {unaided_route(unit, product.stores())}, std::move(schedule)));
}

} // namespace

std::unique_ptr<Trial> make_plain_trial(const Divider& divider, execute::Unit& unit, const Product& product) {
    return whole_copies_trial(divider, unit, product, one_call(unit, product, Form::serial));
}

std::unique_ptr<Trial> make_vendor_emulation_trial(const Divider& divider, execute::Unit& unit,
                                                   const Product& product, bool resident) {
    schedule::Schedule schedule = one_call(unit, product, resident ? Form::resident : Form::serial);
    for (schedule::Task& task : schedule.graph.take()) {
        if (!task.copies()) {
            task.command = kernels::EmulatedCall{kernels::EmulationStep::vendor, product.call};
            schedule.largest_call = task;
        }
        schedule.graph.add(std::move(task));
    }
    return whole_copies_trial(divider, unit, product, std::move(schedule));
}

std::unique_ptr<Trial> make_vendor_trial(const Divider& divider, execute::Unit& unit,
                                         const Product& product) {
    if (kernels::is_slice(unit.info.id)) {
        throw Unsuitable("cuBLASXt cannot be held to a slice of a card");
    }
    auto library = unit.station->accelerator().make_vendor_offload();
    if (!library || !library->supports(product.call.precision)) {
        throw Unsuitable(
            fmt::format("cuBLASXt has no {} on {}", name_of(product.call.precision), unit.info.id));
    }
    auto part = std::make_unique<VendorPart>(unit, product, std::move(library));
    const int tile = part->tile = fastest_tile(unit, product.call, *part);
    return std::make_unique<VendorTrial>(divider.prepare(unit, std::move(part)), tile);
}

} // namespace splitpoint::ops::gemm
