#include "engine/results/whatif/device_times.hpp"

#include "engine/core/plan/workloads/dense.hpp"
#include "engine/ops/gemm/planner/planner.hpp"
#include "engine/ops/gemm/planner/tuning.hpp"
#include "engine/results/whatif/emulated_times.hpp"
#include "engine/runtime/schedule/simulator.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace splitpoint::whatif {
namespace {

namespace gemm = ops::gemm;
using gemm::Form;
using gemm::Recipe;
using kernels::Gemm;
using schedule::Region;

/// A model keeps the time of the smallest transfer, of which a command is about this part.
constexpr double command_part = 0.3;
/// About what calling a library costs before any arithmetic.
constexpr double least_call_s = 1e-7;
/// Beyond this, an out-of-core schedule only repeats itself.
constexpr std::int64_t simulated_blocks = 4;
constexpr std::int64_t simulated_panels = 24;

std::vector<Region> regions_of(const Shape& shape, double card_fraction, int cards) {
    std::vector<double> shares(cards + 1, card_fraction / cards);
    shares[0] = 1 - card_fraction;
    return gemm::divide_result(shape.m, shape.n, shares, 0);
}

CardTime out_of_core_time(const Gemm& product, const Region& region, const Recipe& recipe,
                          const gemm::Costs& costs) {
    const schedule::Rect part{region.outer.rows.first(simulated_blocks * recipe.block.m),
                              region.outer.columns.first(simulated_blocks * recipe.block.n)};
    Gemm shorter = product;
    shorter.k = std::min(product.k, simulated_panels * recipe.block.k);
    if (part == region.outer && shorter.k == product.k) {
        return simulated(product, region, recipe, costs);
    }
    const CardTime time = simulated(shorter, {part}, recipe, costs);
    const double scale = 1.0 * region.area() / part.area() * product.k / shorter.k;
    return {time.seconds * scale, time.computing_s * scale, time.transferring_s * scale, true};
}

double tile_waste(double m, double n, double k, double waste) {
    return gemm::effective_flops(m, n, k, waste) / (2 * m * n * k);
}

std::optional<CardTime> product_time(const SizedWork& sized, const CardCost& cost, double fraction,
                                     int count) {
    const Gemm product{.precision = sized.precision,
                       .m = sized.shape.m,
                       .n = sized.shape.n,
                       .k = sized.shape.k,
                       .transpose_a = sized.transpose_a,
                       .transpose_b = sized.transpose_b,
                       .beta = sized.reads_result ? 1.0 : 0.0};
    const std::vector<Region> regions = regions_of(sized.shape, fraction, count);
    // The cards' pieces are about equal in area, so the last to finish is the one that moves most.
    const Region region = *std::max_element(regions.begin() + 1, regions.end(), [&](auto& a, auto& b) {
        return gemm::minimum_elements(product, a.rects()) < gemm::minimum_elements(product, b.rects());
    });
    if (region.area() == 0) {
        return CardTime{cost.fixed_s};
    }
    gemm::Costs costs{.flops_per_s = cost.gflops * 1e9 * 2 / multiply_add_flops(sized.precision),
                      .upload_bytes_per_s = cost.upload_bytes_per_s,
                      .download_bytes_per_s = cost.download_bytes_per_s,
                      .duplex = cost.duplex,
                      .row_s = 1e-8,
                      .command_s = command_part * cost.fixed_s,
                      .fixed_s = (1 - command_part) * cost.fixed_s,
                      .waste = cost.waste};
    if (sized.emulation) {
        return emulated_time(sized, product, region, cost, costs);
    }
    const schedule::MemoryLimits limits{cost.memory_bytes, cost.memory_bytes};
    // In floating point first, as the bytes of a huge product overflow.
    const bool fits = sized.bytes() * fraction / count < 2.0 * cost.memory_bytes &&
                      limits.admit(gemm::layout_of(product, region.outer, {}).memory);
    if (sized.resident) {
        return fits ? std::optional(simulated(product, region, {.form = Form::resident}, costs))
                    : std::nullopt;
    }
    if (!fits) {
        const auto blocks = gemm::tune_blocks(product, region.outer, costs, limits);
        if (!blocks) {
            return std::nullopt;
        }
        if (!cost.wastes_tiles) {
            costs.flops_per_s *=
                tile_waste(blocks->block.m, blocks->block.n, blocks->block.k, cost.waste) /
                tile_waste(region.outer.rows.size(), region.outer.columns.size(), product.k, cost.waste);
        }
        return out_of_core_time(product, region, *blocks, costs);
    }
    const CardTime serial = simulated(product, region, {.form = Form::serial}, costs);
    const CardTime strips = simulated(product, region, gemm::tune_strips(product, region, costs, 1), costs);
    return serial.seconds <= strips.seconds ? serial : strips;
}

/// Of a factorization's matrix.
std::int64_t columns_of(const Shape& shape) {
    return shape.n > 0 ? shape.n : shape.m;
}

/// What a card uploads for its fraction. Nothing if not even the smallest piece fits.
std::optional<double> uploaded_bytes(const SizedWork& sized, double memory_bytes, double fraction) {
    const double once = fraction * sized.input_bytes;
    const auto element = static_cast<double>(element_bytes(sized.precision));
    if (sized.indivisible && sized.bytes() > memory_bytes) {
        return std::nullopt;
    }
    if (sized.overflow == Overflow::passes) {
        // A pass needs a block column beside two panels, and blocks are a sixteenth of the order up to 512.
        const auto order = static_cast<double>(sized.shape.m);
        const auto columns = static_cast<double>(columns_of(sized.shape));
        if (memory_bytes < 3 * std::min(columns / 16, 512.0) * order * element) {
            return std::nullopt;
        }
        return once * std::max(1.0, fraction * order * columns * element / memory_bytes);
    }
    if (sized.overflow == Overflow::tiles && fraction * sized.bytes() > memory_bytes) {
        // With both buffers of each operand and their permuted copies, about eight tiles are held.
        const double side = std::sqrt(memory_bytes / element / 8);
        return std::max(once, fraction * sized.flops / side * element);
    }
    return once;
}

std::optional<CardTime> pipeline_time(const SizedWork& sized, const CardCost& cost, double fraction) {
    const double computing_s = fraction * sized.flops / cost.gflops / 1e9;
    if (sized.resident) {
        return fraction * sized.bytes() > cost.memory_bytes
                   ? std::nullopt
                   : std::optional(CardTime{cost.fixed_s + computing_s, computing_s});
    }
    const std::optional<double> uploaded = uploaded_bytes(sized, cost.memory_bytes, fraction);
    if (!uploaded) {
        return std::nullopt;
    }
    // A device with columns all over a factorization also needs the panels of the others.
    const double triangle = sized.shape.m / 2.0 * columns_of(sized.shape) * element_bytes(sized.precision);
    const double panels =
        sized.overflow == Overflow::passes ? std::min(8 * fraction, 1.0) * (1 - fraction) * triangle : 0;
    const double up_s = (*uploaded + panels) / cost.upload_bytes_per_s;
    const double down_s = fraction * sized.output_bytes / cost.download_bytes_per_s;
    if (sized.indivisible) {
        return CardTime{cost.fixed_s + up_s + computing_s + down_s, computing_s, up_s + down_s};
    }
    const double link_s = std::max(up_s, down_s) + std::min(up_s, down_s) * (1 / cost.duplex - 1);
    return CardTime{cost.fixed_s + schedule::simulate_pipeline(up_s, computing_s, down_s, cost.duplex),
                    computing_s, link_s, *uploaded > fraction * sized.input_bytes};
}

} // namespace

CardTime simulated(const Gemm& product, const Region& region, const Recipe& recipe,
                   const gemm::Costs& costs) {
    const auto planner = gemm::plan(product, region, recipe);
    std::map<Activity, double> busy_s;
    for (const schedule::Task& task : planner->graph().tasks()) {
        busy_s[task.activity] += seconds_alone(task, costs);
    }
    return {simulate(planner->graph(), costs), busy_s[Activity::compute],
            std::max(busy_s[Activity::upload], busy_s[Activity::download]),
            planner->schedule().loads.at(0).out_of_core};
}

SizedWork::SizedWork(const Plan& plan, const Shape& size)
    : shape(size), resident(plan.memory == MemoryMode::resident), precision(plan.precision) {
    const WorkloadKind& kind = kind_of(plan);
    is_product = kind.product != nullptr;
    nears_peak = is_product || kind.streams;
    overflow = kind.overflow;
    indivisible = kind.indivisible;
    const Gemm product = is_product ? kind.product(plan, size) : Gemm{};
    transpose_a = product.transpose_a;
    transpose_b = product.transpose_b;
    reads_result = product.beta != 0;
    pivots = kind.pivots && !kinds::positive_definite.of(plan) ? std::min(size.m, columns_of(size)) : 0;
    const Demand demand = kind.demand(plan, size);
    flops = demand.flops;
    input_bytes = demand.input_bytes;
    output_bytes = demand.output_bytes;
}

double waste_of_part(double waste, double fraction) {
    return std::clamp(waste * fraction, gemm::least_waste, 1.0);
}

double sustained_gflops(const SizedWork& sized, double gflops, double fixed_s, double waste) {
    if (!sized.is_product) {
        return gflops;
    }
    const double seconds = sized.flops / gflops / 1e9;
    const auto& [m, n, k] = sized.shape;
    return sized.flops * tile_waste(m, n, k, waste) /
           std::max(seconds - command_part * fixed_s, seconds / 5) / 1e9;
}

CardCost held_under(const Peaks& peaks, const SizedWork& calibrated_on, CardCost cost) {
    if (calibrated_on.is_product && cost.gflops > peaks.gflops) {
        // The card did that product as fast as it did, so it wastes less than was assumed.
        const auto& [m, n, k] = calibrated_on.shape;
        const double wasted = tile_waste(m, n, k, cost.waste) * peaks.gflops / cost.gflops;
        while (cost.waste > gemm::least_waste && tile_waste(m, n, k, cost.waste) > wasted) {
            cost.waste = std::max(cost.waste - 0.01, gemm::least_waste);
        }
    }
    cost.peak_gflops = peaks.gflops;
    cost.gflops = std::min(cost.gflops, peaks.gflops);
    cost.upload_bytes_per_s = std::min(cost.upload_bytes_per_s, peaks.upload_bytes_per_s);
    cost.download_bytes_per_s = std::min(cost.download_bytes_per_s, peaks.download_bytes_per_s);
    return cost;
}

double cpu_seconds(const SizedWork& sized, const CpuCost& cost, double fraction, int threads,
                   double speedup) {
    if (fraction <= 0) {
        return 0;
    }
    double part = fraction;
    if (sized.is_product) {
        const schedule::Rect whole{{0, sized.shape.m}, {0, sized.shape.n}};
        part = gemm::packed_area(regions_of(sized.shape, 1 - fraction, 1)[0].outer, threads) /
               gemm::packed_area(whole, cost.threads);
    }
    const double whole_s = sized.flops / cost.gflops / 1e9;
    const double fixed_s = std::min(cost.fixed_s, whole_s / 2);
    return std::max(fixed_s + part * (whole_s - fixed_s) / speedup, least_call_s);
}

std::optional<CardTime> card_time(const SizedWork& sized, const CardCost& cost, double fraction, int count) {
    return sized.is_product ? product_time(sized, cost, fraction, count)
                            : pipeline_time(sized, cost, sized.indivisible ? fraction : fraction / count);
}

CardCost fitted_to(const SizedWork& sized, CardCost cost, double fraction, double seconds) {
    for (int round = 0; round < 3; ++round) {
        const std::optional<CardTime> time = card_time(sized, cost, fraction, 1);
        if (!time || std::abs(seconds / time->seconds - 1) < 0.02) {
            break;
        }
        const double delay = seconds / time->seconds;
        if (sized.overflow == Overflow::passes && delay > 1) {
            cost.fixed_s += seconds - time->seconds;
        } else if (std::max(time->computing_s, time->transferring_s) < time->seconds / 2) {
            break; // So small a problem says little of any rate.
        } else if (time->transferring_s > time->computing_s) {
            cost.upload_bytes_per_s /= delay;
            cost.download_bytes_per_s /= delay;
        } else {
            cost.gflops /= delay;
        }
    }
    return cost;
}

} // namespace splitpoint::whatif
