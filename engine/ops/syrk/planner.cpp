#include "engine/ops/syrk/planner.hpp"

namespace splitpoint::ops::syrk {
namespace {

using factor::Blocking;
using factor::Columns;
using factor::Layout;
using schedule::Range;

/// A device's piece is the first columns of a smaller triangle, which reads only the last rows of op(A).
void plan_piece(const Call& call, const factor::Sweeping& sweeping, const std::vector<DeviceBudget>& devices,
                int device, Range piece, schedule::Schedule& schedule) {
    const DeviceBudget& budget = devices[device];
    const std::int64_t element = element_bytes(call.precision);
    const std::int64_t rows = call.n - piece.begin;
    const Blocking blocking = Blocking::along_diagonal(rows, piece.size(), sweeping.block);
    const std::int64_t depth =
        sweeping.is_whole ? call.k : factor::slab_width(rows, call.k, sweeping.block, element, budget);
    const bool transposed = call.update.transposed;
    const Layout a{factor::matrix_store,
                   {rows, blocking.block, call.k, depth, blocking.most_tiles},
                   element,
                   call.a_stride,
                   transposed,
                   piece.begin * (transposed ? call.a_stride : 1),
                   true};
    const Layout c{factor::second_store,
                   blocking,
                   element,
                   call.c_stride,
                   call.update.upper,
                   piece.begin * (call.c_stride + 1),
                   true};
    schedule::Load& load = schedule.loads[device];
    const factor::SweepSlots slots = divide_for_sweep(a, c, sweeping, budget, load);
    if (!budget.is_processor && !sweeping.resident) {
        const std::int64_t result = piece.size() * rows - piece.size() * (piece.size() - 1) / 2;
        load.minimum_bytes = (rows * call.k + (call.update.beta == 0 ? 1 : 2) * result) * element;
    }

    factor::Residence panels(schedule.graph, a, devices,
                             factor::Slots{.guests = slots.panels}.only_on(device, devices.size()));
    factor::Sweep sweep(schedule.graph, devices, device, c, slots.own, slots.groups);
    const factor::Calls calls(schedule.graph, call.precision, devices, device);
    const auto needed = [&](int column) {
        // A diagonal tile goes home whole, so it must come with the other triangle's values.
        return call.update.beta != 0 ? blocking.from(column)
                                     : Range{column, column + (sweeping.is_whole ? 0 : 1)};
    };
    sweep.run(needed, [&](Columns group) {
        const Range tiles = blocking.from(group.front());
        for (const int column : group) {
            sweep.residence().write(device, {&column, 1}, blocking.from(column));
        }
        // The first group takes each panel as it arrives. Later ones may find them all there.
        const bool stay = panels.has_room_for_all(device);
        const Columns all = panels.all_columns();
        const std::size_t together = stay && (group.front() > 0 || sweeping.resident) ? all.size() : 1;
        factor::RankUpdate update = call.update;
        for (std::size_t first = 0; first < all.size(); first += together) {
            const Columns terms = all.subspan(first, together);
            panels.fetch(device, terms, tiles, !stay);
            calls.update(update,
                         {blocking.length(tiles), sweep.residence().width_of(group), panels.width_of(terms)},
                         panels.read(device, terms, tiles), sweep.residence().read(device, group, tiles));
            update.beta = 1;
        }
    });
}

} // namespace

schedule::Schedule plan_update(const Call& call, const factor::Sweeping& sweeping,
                               const std::vector<DeviceBudget>& devices) {
    schedule::Schedule schedule{
        .precision = call.precision, .graph = schedule::Graph(most_tasks), .resident = sweeping.resident};
    const auto elements_before = [&](std::int64_t column) {
        return column * (2.0 * call.n - column + 1) / 2;
    };
    const std::vector<Range> pieces = factor::share_columns(call.n, devices, elements_before, schedule);
    for (int device = 0; device < std::ssize(devices); ++device) {
        if (!pieces[device].empty()) {
            plan_piece(call, sweeping, devices, device, pieces[device], schedule);
        }
    }
    if (sweeping.resident) {
        factor::untime_copies(schedule);
    }
    return schedule;
}

} // namespace splitpoint::ops::syrk
