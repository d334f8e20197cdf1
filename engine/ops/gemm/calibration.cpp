#include "engine/ops/gemm/calibration.hpp"

#include "engine/ops/common/timing.hpp"
#include "engine/ops/gemm/planner/tiling.hpp"
#include "engine/runtime/execute/clock.hpp"
#include "engine/runtime/execute/routes.hpp"
#include "kernels/api/error.hpp"

namespace splitpoint::ops::gemm {
namespace {

using execute::most_driver_bytes;
using execute::Unit;

constexpr double effort_s = 0.008;
constexpr double long_product_s = 0.015;
constexpr double telling_product_s = 0.0005; ///< A shorter one is mostly latency.
constexpr std::int64_t most_corner_bytes = std::int64_t{450} << 20;
constexpr std::int64_t most_fed_side = 2048;
constexpr std::int64_t emulated_side = 4096;

/// The product of the leading corners of the operands.
Product corner_of(Product product, std::int64_t side) {
    product.call.m = std::min(product.call.m, side);
    product.call.n = std::min(product.call.n, side);
    product.call.k = std::min(product.call.k, side);
    product.call.beta = 0;
    return product;
}

double bytes_of(const Product& product, Operand operand) {
    return static_cast<double>(whole_of(product.call).of(operand).area() *
                               element_bytes(product.call.precision));
}

double total_bytes(const Product& product) {
    return bytes_of(product, Operand::a) + bytes_of(product, Operand::b) + bytes_of(product, Operand::c);
}

double multiply_s(Unit& unit, const Product& product, const Recipe& recipe = {.form = Form::resident}) {
    const auto part = accelerator_part(unit, product, {Route::driver, recipe}, Region{product.result()});
    // Each execution uploads first, which is not in its time.
    return typical_seconds(alone(unit, *part),
                           total_bytes(product) > most_driver_bytes ? effort_s / 4 : effort_s);
}

double transfer_s(Unit& unit, const Product& product, const Assignment& transfer,
                  const std::vector<Operand>& operands) {
    const auto part = copying_part(unit, product, transfer, operands);
    // One disturbed timing would choose a poor schedule for the whole size, and disturbances only add time.
    return std::ranges::min(times_of(alone(unit, *part), effort_s, 3));
}

/// What remains of a time without its fixed part, which noise may make look larger than the whole.
double beyond(double seconds, double fixed_s) {
    return std::max(seconds - fixed_s, seconds / 5);
}

/// The largest corner that fits and is quick, with the costs of computing alone.
std::pair<Product, Costs> compute_costs(Unit& unit, const Product& product) {
    const double fixed_s = multiply_s(unit, corner_of(product, 1));
    std::vector<std::pair<Product, double>> timed;
    for (std::int64_t side = 8;; side *= side < 512 ? 4 : 2) {
        const Product corner = corner_of(product, side);
        const auto footprint = footprint_of(unit, corner.call, corner.result(), {});
        if (!unit.station->limits().admit(footprint) || footprint.total_bytes() > most_corner_bytes) {
            break;
        }
        const double seconds = multiply_s(unit, corner);
        timed.emplace_back(corner, beyond(seconds, fixed_s));
        if (seconds > long_product_s || side >= std::max({product.call.m, product.call.n, product.call.k})) {
            break;
        }
    }
    if (timed.empty()) {
        throw Unsuitable(unit.info.id + " has no free memory");
    }
    const auto& [corner, seconds] = timed.back();
    const Gemm& call = corner.call;
    Costs costs;
    if (timed.size() > 1 && timed.end()[-2].second > telling_product_s) {
        const auto& [smaller, smaller_s] = timed.end()[-2];
        costs.waste = waste_between(smaller.call, call, seconds / smaller_s);
    }
    costs.flops_per_s = effective_flops(call.m, call.n, call.k, costs.waste) / seconds;
    return {corner, costs};
}

/// Adds the rates of emulation. A cube is mostly int8 products, and a thin slab mostly rebuilding, so the two
/// together tell both rates.
Costs with_emulation(Unit& unit, Product cube, double accuracy, Costs costs) {
    const auto recipe_of = [&](const Product& corner) {
        Recipe recipe = whole_tiles(corner.call, corner.result(), accuracy,
                                    {emulated_side, emulated_side, emulated_side});
        recipe.tiling.resident = true;
        return recipe;
    };
    const auto fits = [&](const Product& corner) {
        return unit.station->limits().admit(
            footprint_of(unit, corner.call, corner.result(), recipe_of(corner)));
    };
    for (std::int64_t side = emulated_side; !fits(cube = corner_of(cube, side)); side /= 2) {
        if (side == 1) {
            throw Unsuitable(unit.info.id + " has too little memory to emulate");
        }
    }
    Product slab = cube;
    slab.call.k = ceil_div(cube.call.k, 16);
    const double fixed_s = multiply_s(unit, corner_of(cube, 1), recipe_of(corner_of(cube, 1)));
    const auto weigh = [&](const Product& corner) {
        constexpr double endless = std::numeric_limits<double>::infinity();
        return std::array{
            emulated_s(corner.call, accuracy,
                       {.waste = costs.waste, .integer_ops_per_s = 1, .memory_bytes_per_s = endless}),
            emulated_s(corner.call, accuracy, {.integer_ops_per_s = endless, .memory_bytes_per_s = 1}),
            beyond(multiply_s(unit, corner, recipe_of(corner)), fixed_s)};
    };
    const auto [cube_ops, cube_bytes, cube_s] = weigh(cube);
    const auto [slab_ops, slab_bytes, slab_s] = weigh(slab);
    // Short timings are mostly latency. Real cards do some hundreds of operations in the time of one byte.
    const double solved =
        (cube_ops * slab_s - slab_ops * cube_s) / (slab_bytes * cube_s - cube_bytes * slab_s);
    const double ops_per_byte =
        cube_s > telling_product_s && solved > 0 ? std::clamp(solved, 100.0, 1000.0) : 500;
    costs.integer_ops_per_s = (cube_ops + ops_per_byte * cube_bytes) / cube_s;
    costs.memory_bytes_per_s = costs.integer_ops_per_s / ops_per_byte;
    return costs;
}

/// Times a slab of A with short rows.
double row_delay_s(Unit& unit, Product slab, const Assignment& transfer, double fixed_s, double bytes_per_s) {
    constexpr double least_s = 5e-9;
    Gemm& product = slab.call;
    const std::int64_t width = 4096 / kernels::element_bytes(product.precision);
    std::int64_t& columns = product.transpose_a ? product.m : product.k;
    if (columns < 2 * width) {
        return least_s;
    }
    columns = width;
    const double delay_s =
        transfer_s(unit, slab, transfer, {Operand::a}) - fixed_s - bytes_of(slab, Operand::a) / bytes_per_s;
    return std::max(least_s, delay_s / static_cast<double>(product.transpose_a ? product.k : product.m));
}

Costs link_costs(Unit& unit, const Product& corner, const Assignment& transfer, const Costs& computing) {
    const Product tiny = corner_of(corner, 1);
    const double one_s = transfer_s(unit, tiny, transfer, {Operand::a});
    const double more_s = transfer_s(unit, tiny, transfer, std::vector(5, Operand::a));
    const double up_s = beyond(transfer_s(unit, corner, transfer, {Operand::a, Operand::b}), one_s);
    const double down_s = beyond(transfer_s(unit, corner, transfer, {Operand::c}), one_s);
    const double both_s =
        beyond(transfer_s(unit, corner, transfer, {Operand::a, Operand::b, Operand::c}), one_s);
    // Both directions run, slowed, until the shorter one ends.
    const double overlap_s = std::min(up_s, down_s);
    // Doubt goes to overlapping: that loses nothing on a link which cannot, and half on one which can.
    const double least_duplex = transfer.route == Route::pinned ? 0.65 : 0.5;
    const double timed_duplex = overlap_s / (overlap_s + std::max(0.0, both_s - std::max(up_s, down_s)));
    const bool takes_turns = !unit.station->accelerator().copies_both_ways();
    const double command_s = std::clamp((more_s - one_s) / 4, one_s / 4, one_s);
    const double upload_rate = (bytes_of(corner, Operand::a) + bytes_of(corner, Operand::b)) / up_s;
    return {.flops_per_s = computing.flops_per_s,
            .upload_bytes_per_s = upload_rate,
            .download_bytes_per_s = bytes_of(corner, Operand::c) / down_s,
            .duplex = takes_turns ? 0.5 : std::clamp(timed_duplex, least_duplex, 1.0),
            .row_s = row_delay_s(unit, corner, transfer, one_s, upload_rate),
            .command_s = command_s,
            .fixed_s = one_s - command_s,
            .waste = computing.waste,
            .integer_ops_per_s = computing.integer_ops_per_s,
            .memory_bytes_per_s = computing.memory_bytes_per_s};
}

/// Registration is given up without a full trial when it alone takes longer than staging everything.
std::optional<Costs> registered_costs(Unit& unit, const Product& product, const Product& corner,
                                      const Costs& staged) {
    kernels::Accelerator& accelerator = unit.station->accelerator();
    const execute::HostStores stores = product.stores();
    const std::int64_t probe_bytes = std::min(stores.front().bytes(), most_driver_bytes);
    const double start_s = execute::now_s();
    accelerator.pin(stores.front().data(), probe_bytes);
    const double pin_s_per_byte = (execute::now_s() - start_s) / static_cast<double>(probe_bytes);
    if (pin_s_per_byte > 1 / staged.upload_bytes_per_s) {
        return std::nullopt;
    }
    std::vector<std::unique_ptr<kernels::PinnedMemory>> registrations;
    double pinning_s = 0;
    for (const kernels::HostBuffer& store : stores) {
        registrations.push_back(accelerator.pin(store.data(), store.bytes()));
        pinning_s += pin_s_per_byte * static_cast<double>(store.bytes());
    }
    Costs costs = link_costs(unit, corner, {Route::pinned}, staged);
    costs.fixed_s += pinning_s;
    return costs;
}

/// Whether the CPU has a use for the staging threads' cores, and the device computes so long that one thread
/// might do their copying.
bool feeder_may_keep_up(const Unit& unit, const Product& product, const Costs& staged) {
    return std::ssize(unit.machine) > unit.machine.accelerators() &&
           seconds_alone({.command = product.call}, staged) >
               2 * total_bytes(product) / staged.upload_bytes_per_s;
}

} // namespace

Calibration calibrate(Unit& unit, const Product& product) {
    auto [corner, computing] = compute_costs(unit, product);
    if (product.emulation) {
        computing = with_emulation(unit, product, product.emulation->accuracy, computing);
    }
    const std::vector<Route> routes = routes_for(unit, product.stores());
    Calibration costs;
    try {
        if (routes.front() == Route::staged) {
            const Costs staged = costs.routes[Route::staged] =
                link_costs(unit, corner, {Route::staged, {}, unit.station->most_stagers()}, computing);
            if (feeder_may_keep_up(unit, product, staged)) {
                costs.fed = link_costs(unit, corner_of(corner, most_fed_side), {Route::staged}, computing);
            }
            if (std::ranges::count(routes, Route::registered) > 0) {
                if (const auto registered = registered_costs(unit, product, corner, staged)) {
                    costs.routes[Route::registered] = *registered;
                }
            }
        }
    } catch (const kernels::DeviceError&) {
        // Nothing more can be pinned. If the device itself has failed, the next route says so.
    }
    if (costs.routes.empty() || total_bytes(product) < most_driver_bytes) {
        costs.routes[routes.back()] = link_costs(unit, corner, {routes.back()}, computing);
    }
    return costs;
}

} // namespace splitpoint::ops::gemm
