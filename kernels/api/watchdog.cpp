#include "kernels/api/watchdog.hpp"

#include <algorithm>
#include <bit>

namespace splitpoint::kernels {
namespace {

/// Limits start at two seconds, and two queues may share the device.
constexpr double longest_launch_s = 0.5;
/// For a driver that does not tell.
constexpr int least_clock_mhz = 300;
/// Libraries compute whole tiles, and are fastest on operands that begin at one.
constexpr std::int64_t library_tile = 64;
/// A chain takes as long as if each compute unit had this many, as its steps wait for each other.
constexpr std::int64_t chains_in_flight = 256;
constexpr std::int64_t least_padded_order = 4;

std::int64_t in_whole_tiles(std::int64_t length) {
    return (length + library_tile - 1) / library_tile * library_tile;
}

double tiled_flops(std::int64_t m, std::int64_t n, std::int64_t k) {
    return 2.0 * in_whole_tiles(m) * in_whole_tiles(n) * k;
}

/// Calls `use(first, count)` for runs of about the same length, none longer than `most`.
void for_each_run(std::int64_t total, std::int64_t most, auto use) {
    if (total <= most) {
        use(0, total);
        return;
    }
    const std::int64_t runs = (total - 1) / most + 1;
    const std::int64_t length = (total - 1) / runs + 1;
    for (std::int64_t first = 0; first < total; first += length) {
        use(first, std::min(length, total - first));
    }
}

DeviceMatrix moved(DeviceMatrix matrix, std::int64_t rows, std::int64_t columns, bool transposed = false) {
    matrix.offset += transposed ? columns * matrix.stride + rows : rows * matrix.stride + columns;
    return matrix;
}

} // namespace

Watchdog::Watchdog(int compute_units, int clock_mhz, UnitRates rates)
    : compute_units_(std::max(compute_units, 1)),
      cycles_(1e6 * std::max(clock_mhz, least_clock_mhz) * compute_units_ * longest_launch_s), rates_(rates) {
}

double Watchdog::most_flops(Precision precision) const {
    // Callers count two operations for a multiply-add.
    return cycles_ * (real_precision(precision) == Precision::f64 ? rates_.f64 : rates_.f32) * 2 /
           multiply_add_flops(precision);
}

std::int64_t Watchdog::fitting(double flops, Precision precision) const {
    return static_cast<std::int64_t>(std::max(most_flops(precision) / std::max(flops, 1.0), 1.0));
}

bool Watchdog::allows(const Gemm& call) const {
    return compute_units_ == 0 || tiled_flops(call.m, call.n, call.k) <= most_flops(call.precision);
}

void Watchdog::divide(const Gemm& call, const DeviceOperands& operands, const Sink<Gemm>& launch) const {
    // Halving the longest side keeps pieces near cubes, which read the least. Sums in 16 bits would be
    // rounded at every cut along K.
    const std::int64_t depth = element_bytes(call.precision) > 2 ? call.k : 0;
    const std::int64_t longest = std::max({call.m, call.n, depth});
    if (allows(call) || longest <= library_tile) {
        launch(call, operands);
        return;
    }
    const std::int64_t half = in_whole_tiles(longest / 2);
    Gemm first = call;
    Gemm second = call;
    DeviceOperands rest = operands;
    if (longest == call.m) {
        first.m = half;
        second.m -= half;
        rest.a = moved(rest.a, half, 0, call.transpose_a);
        rest.c = moved(rest.c, half, 0);
    } else if (longest == call.n) {
        first.n = half;
        second.n -= half;
        rest.b = moved(rest.b, 0, half, call.transpose_b);
        rest.c = moved(rest.c, 0, half);
    } else {
        first.k = half;
        second.k -= half;
        second.beta = 1;
        rest.a = moved(rest.a, 0, half, call.transpose_a);
        rest.b = moved(rest.b, half, 0, call.transpose_b);
    }
    divide(first, operands, launch);
    divide(second, rest, launch);
}

void Watchdog::divide(const DenseCall& call, const DeviceOperands& operands,
                      const Sink<DenseCall>& launch) const {
    const Gemm& sizes = call.sizes;
    DenseCall piece = call;
    if (call.routine == Routine::multiply) {
        const std::int64_t most = fitting(tiled_flops(sizes.m, sizes.n, sizes.k), sizes.precision);
        for_each_run(call.batch, most, [&](std::int64_t first, std::int64_t count) {
            piece.batch = count;
            launch(piece, call.member(operands, first));
        });
    } else if (call.routine == Routine::symmetric) {
        const std::int64_t most = fitting(tiled_flops(sizes.n, sizes.n, 1) / 2, sizes.precision);
        for_each_run(sizes.k, most, [&](std::int64_t first, std::int64_t count) {
            piece.sizes.k = count;
            DeviceOperands part = operands;
            part.a.offset += sizes.transpose_a ? first : first * part.a.stride;
            launch(piece, part);
            piece.sizes.beta = 1;
        });
    } else if (call.routine == Routine::solve) {
        const bool left = !call.form.on_right;
        const auto order = static_cast<double>(left ? sizes.m : sizes.n);
        const std::int64_t most = in_whole_tiles(fitting(order * order, sizes.precision));
        for_each_run(left ? sizes.n : sizes.m, most, [&](std::int64_t first, std::int64_t count) {
            (left ? piece.sizes.n : piece.sizes.m) = count;
            DeviceOperands part = operands;
            part.c.offset += left ? first * part.c.stride : first;
            launch(piece, part);
        });
    } else {
        launch(call, operands);
    }
}

void Watchdog::divide(const StreamCall& call, const DeviceOperands& operands,
                      const Sink<StreamCall>& launch) const {
    const auto order = static_cast<double>(std::max(call.order, least_padded_order));
    StreamCall piece = call;
    DeviceOperands part = operands;
    // The baseline launches a kernel for each step.
    if (call.operation == Operation::stepping && !call.baseline) {
        const double step_flops = 2 * order * order * std::max(call.count, chains_in_flight * compute_units_);
        for_each_run(call.steps, fitting(step_flops, call.precision), [&](std::int64_t, std::int64_t count) {
            piece.steps = count;
            launch(piece, part);
            part.b = part.c;
        });
    } else if (call.operation == Operation::squaring) {
        const double chain_flops =
            2 * order * order * (order + 1) * std::bit_width(static_cast<std::uint64_t>(call.steps));
        for_each_run(call.count, fitting(chain_flops, call.precision), [&](std::int64_t, std::int64_t count) {
            piece.count = count;
            launch(piece, part);
            part.a.offset += count * call.order * call.order;
            part.b.offset += count * call.order;
            part.c.offset += count * call.order;
        });
    } else {
        launch(call, operands);
    }
}

} // namespace splitpoint::kernels
