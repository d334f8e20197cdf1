#include "engine/ops/qr/planner.hpp"

#include "engine/ops/factor/sweep.hpp"
#include "engine/ops/qr/reflections.hpp"

namespace splitpoint::ops::qr {
namespace {

using factor::Columns;
using schedule::Range;

/// An accelerator takes its columns in so many groups, so that one leaves while it works on the next.
constexpr int forming_groups = 4;

/// Homes for the device's own columns of Q, and the panels as guests.
factor::Slots divide_memory(const factor::Layout& layout, const factor::Records& records,
                            kernels::Precision precision, factor::Slots wanted, const DeviceBudget& budget,
                            schedule::Load& load) {
    const auto footprint = [&](const factor::Slots& slots) {
        const int count = slots.homes + slots.guests;
        return schedule::Footprint{{layout.bytes_of(count), records.bytes(layout.blocking),
                                    qr_working_bytes(layout.blocking, precision, count)}};
    };
    factor::Slots slots = wanted;
    while (footprint(slots).total_bytes() > budget.bytes) {
        load.out_of_core = true;
        if (slots.guests > factor::fewest_guests) {
            slots.guests = factor::fewest_guests;
        } else if (slots.homes > 1) {
            --slots.homes;
        } else {
            refuse_memory("blocks of this size need", footprint(slots).total_bytes(), budget);
        }
    }
    load.memory = footprint(slots);
    load.copy_bytes = layout.bytes_of(1);
    return slots;
}

} // namespace

schedule::Schedule plan_forming(const Forming& forming, const std::vector<DeviceBudget>& devices) {
    schedule::Schedule schedule{.precision = forming.precision, .graph = schedule::Graph(most_tasks)};
    const auto panels = static_cast<int>(forming.padded_reflectors() / forming.block);
    const factor::Blocking blocking{forming.rows, forming.block,
                                    forming.padded_reflectors() + forming.columns, forming.block, panels + 1};
    const factor::Layout layout{factor::matrix_store, blocking, element_bytes(forming.precision),
                                forming.rows};
    const auto records = factor::Records::of(factor::Factorization::qr, forming.precision, blocking);
    const std::vector<Range> pieces =
        factor::cut_columns(blocking.count() - panels, devices, [](std::int64_t column) { return column; });

    std::vector<factor::Slots> slots(devices.size());
    for (int device = 0; device < std::ssize(devices); ++device) {
        schedule::Load& load = schedule.loads[device];
        const auto own = static_cast<int>(pieces[device].size());
        load.share = 1.0 * own / (blocking.count() - panels);
        if (own > 0 && devices[device].is_processor) {
            load.memory.bytes[schedule::Footprint::scratch] =
                qr_working_bytes(blocking, forming.precision, blocking.count());
        } else if (own > 0) {
            slots[device] =
                divide_memory(layout, records, forming.precision, {own, panels}, devices[device], load);
        }
    }

    factor::Residence residence(schedule.graph, layout, devices, slots, records);
    factor::Reflections reflections(residence);
    for (int device = 0; device < std::ssize(devices); ++device) {
        const factor::Calls calls(schedule.graph, forming.precision, devices, device);
        const Columns own =
            residence.all_columns().subspan(panels + pieces[device].begin, pieces[device].size());
        const std::size_t homes = slots[device].homes;
        const std::size_t most = calls.is_processor() ? own.size()
                                 : homes < own.size() ? homes
                                                      : schedule::ceil_div(std::ssize(own), forming_groups);
        for (std::size_t first = 0; first < own.size(); first += most) {
            const Columns group = own.subspan(first, std::min(most, own.size() - first));
            for (std::size_t place = 0; place < group.size() && !calls.is_processor(); ++place) {
                residence.settle(device, group[place], static_cast<int>((first + place) % homes));
            }
            residence.fetch(device, group, blocking.from(0), false);
            // The columns of the identity before a panel are zero in its rows.
            for (int panel = std::min(group.back() - panels, panels - 1); panel >= 0; --panel) {
                reflections.prepare(calls, panel);
                reflections.apply(calls, panel, group.subspan(std::max(panels + panel - group.front(), 0)),
                                  factor::Op::none);
            }
            residence.fetch(factor::Residence::host, group, blocking.from(0), false);
        }
    }
    return schedule;
}

} // namespace splitpoint::ops::qr
