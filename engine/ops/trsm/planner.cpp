#include "engine/ops/trsm/planner.hpp"

namespace splitpoint::ops::trsm {

schedule::Schedule plan_solve(const Call& call, const factor::Sweeping& sweeping,
                              const std::vector<DeviceBudget>& devices) {
    schedule::Schedule schedule{
        .precision = call.precision, .graph = schedule::Graph(most_tasks), .resident = sweeping.resident};
    const bool on_right = call.triangle.form.on_right;
    const std::int64_t order = on_right ? call.n : call.m;
    const std::int64_t element = element_bytes(call.precision);
    const factor::Layout a{factor::matrix_store, {order, sweeping.block}, element, call.a_stride};
    const std::vector<schedule::Range> pieces = factor::share_columns(
        on_right ? call.m : call.n, devices, [](std::int64_t column) { return column; }, schedule);
    for (int device = 0; device < std::ssize(devices); ++device) {
        const schedule::Range piece = pieces[device];
        if (piece.empty()) {
            continue;
        }
        const DeviceBudget& budget = devices[device];
        const std::int64_t width =
            sweeping.is_whole ? piece.size()
                              : factor::slab_width(order, piece.size(), sweeping.block, element, budget);
        const factor::Layout b{factor::second_store,
                               {order, sweeping.block, piece.size(), width},
                               element,
                               call.b_stride,
                               on_right,
                               piece.begin * (on_right ? 1 : call.b_stride),
                               true};
        schedule::Load& load = schedule.loads[device];
        const factor::SweepSlots slots = divide_for_sweep(a, b, sweeping, budget, load);
        if (!budget.is_processor && !sweeping.resident) {
            load.minimum_bytes = (order * (order + 1) / 2 + 2 * order * piece.size()) * element;
        }
        factor::Residence triangle(schedule.graph, a, devices,
                                   factor::Slots{.guests = slots.panels}.only_on(device, devices.size()));
        factor::Sweep sweep(schedule.graph, devices, device, b, slots.own, slots.groups);
        const factor::Calls calls(schedule.graph, call.precision, devices, device);
        sweep.run([&](int /*column*/) { return b.blocking.from(0); },
                  [&](factor::Columns group) {
                      substitute(calls, call.triangle, triangle, sweep.residence(), group);
                      if (call.second) {
                          substitute(calls, *call.second, triangle, sweep.residence(), group);
                      }
                  });
    }
    if (sweeping.resident) {
        factor::untime_copies(schedule);
    }
    return schedule;
}

} // namespace splitpoint::ops::trsm
