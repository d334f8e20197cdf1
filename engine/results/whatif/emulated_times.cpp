#include "engine/results/whatif/emulated_times.hpp"

#include "engine/ops/gemm/planner/tiling.hpp"
#include "kernels/api/moduli.hpp"

namespace splitpoint::whatif {
namespace {

/// The largest tile. Beyond so many of them a schedule only repeats itself.
constexpr Shape full_tile{4096, 4096, 16384};
constexpr double simulated_tiles = 256;

/// Halves the sides that have the most tiles.
Shape simulated_part(Shape part) {
    const auto tiles = [&](std::int64_t Shape::*side) {
        return static_cast<double>(schedule::ceil_div(part.*side, full_tile.*side));
    };
    constexpr std::array sides{&Shape::m, &Shape::n, &Shape::k};
    while (tiles(&Shape::m) * tiles(&Shape::n) * tiles(&Shape::k) > simulated_tiles) {
        std::int64_t& longest = part.**std::ranges::max_element(sides, {}, tiles);
        longest = schedule::ceil_div(longest, 2);
    }
    return part;
}

} // namespace

double integer_ops(const SizedWork& sized) {
    return 2 * volume(sized.shape) * element_parts(sized.precision) *
           kernels::usual_moduli(sized.precision, sized.shape.k, sized.emulation.value_or(0));
}

std::optional<CardTime> emulated_time(const SizedWork& sized, const kernels::Gemm& product,
                                      const schedule::Region& region, const CardCost& cost,
                                      ops::gemm::Costs costs) {
    namespace gemm = ops::gemm;
    const gemm::Emulation emulation{sized.emulation.value_or(0)};
    costs.integer_ops_per_s = cost.gflops * 1e9;
    costs.memory_bytes_per_s = costs.integer_ops_per_s / cost.ops_per_byte;
    const gemm::MemoryLimits limits{cost.memory_bytes, cost.memory_bytes};
    const Shape whole{region.outer.rows.size(), region.outer.columns.size(), product.k};
    const Shape part = simulated_part(whole);
    // In floating point first, as the bytes of a huge product overflow.
    const bool fits_whole =
        part == whole ||
        (8.0 * whole.k * (whole.m + whole.n) + 8.0 * whole.m * whole.n < cost.memory_bytes &&
         limits.admit(layout_of(product, region.outer,
                                gemm::whole_tiles(product, region.outer, emulation.accuracy, full_tile))
                          .memory));
    if (sized.resident && !fits_whole) {
        return std::nullopt;
    }
    kernels::Gemm shorter = product;
    shorter.k = part.k;
    const schedule::Region piece =
        part == whole
            ? region
            : schedule::Region{{region.outer.rows.first(part.m), region.outer.columns.first(part.n)}};
    const auto recipe = tune_tiles(shorter, piece, emulation, {costs, limits, 1, sized.resident});
    if (!recipe) {
        return std::nullopt;
    }
    const CardTime time = simulated(shorter, piece, *recipe, costs);
    const double scale = 1.0 * region.area() / piece.area() * whole.k / part.k;
    return CardTime{time.seconds * scale, time.computing_s * scale, time.transferring_s * scale,
                    time.out_of_core || !fits_whole};
}

} // namespace splitpoint::whatif
