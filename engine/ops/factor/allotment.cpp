#include "engine/ops/factor/allotment.hpp"

#include "engine/ops/factor/ownership.hpp"
#include "engine/ops/factor/sweep.hpp"
#include "engine/ops/qr/reflections.hpp"

#include <fmt/core.h>

namespace splitpoint::ops::factor {
namespace {

/// Who factors each column.
std::vector<int> place_panels(Panels panels, std::vector<int> owners,
                              const std::vector<DeviceBudget>& devices) {
    if (panels == Panels::on_owner) {
        return owners;
    }
    const bool on_processor = panels == Panels::on_processor;
    const auto chosen = std::ranges::max_element(devices, {}, [&](const DeviceBudget& budget) {
        return std::pair(budget.is_processor == on_processor, budget.share);
    });
    if (chosen->is_processor != on_processor) {
        throw Unsuitable(fmt::format("this method needs {} among the devices",
                                     on_processor ? "the CPU" : "an accelerator"));
    }
    std::ranges::replace_if(
        owners, [&](int owner) { return devices[owner].is_processor != on_processor; },
        static_cast<int>(chosen - devices.begin()));
    return owners;
}

/// A device with right-hand sides needs all of the factors, which a few of them would not repay. So those
/// stay with the largest share.
std::vector<Range> deal_right_sides(const Factoring& factoring, const std::vector<DeviceBudget>& devices) {
    if (factoring.right_sides >= 2 * factoring.blocking.block) {
        return cut_columns(factoring.right_sides, devices, [](std::int64_t column) { return column; });
    }
    std::vector<Range> ranges(devices.size());
    ranges[std::ranges::max_element(devices, {}, &DeviceBudget::share) - devices.begin()].end =
        factoring.right_sides;
    return ranges;
}

/// Divides an accelerator's budget into slots, and enters them in its load. `sides` may be null.
Slots divide_memory(const Factoring& factoring, const Layout& layout, const DeviceBudget& budget, int owned,
                    Allotment::RightSides* sides, schedule::Load& load) {
    const Blocking& blocking = factoring.blocking;
    const std::int64_t record_bytes =
        Records::of(factoring.factorization, factoring.precision, blocking).bytes(blocking);
    const auto footprint = [&](int slot_count) {
        const std::int64_t second = factoring.factorization == Factorization::qr
                                        ? qr_working_bytes(blocking, factoring.precision, slot_count)
                                    : sides != nullptr ? sides->layout.bytes_of(sides->slot_count)
                                                       : 0;
        return schedule::Footprint{{layout.bytes_of(slot_count), record_bytes, second}};
    };
    const int foreign = blocking.count() - owned;
    const int in_core = owned + std::min(foreign, fewest_guests);
    const int fewest = factoring.resident ? in_core : std::min(in_core, 1 + fewest_guests);
    if (sides != nullptr) {
        const int all = sides->layout.blocking.count();
        const std::int64_t spare = budget.bytes - footprint(in_core).total_bytes();
        sides->slot_count =
            factoring.resident ? all : std::max(sides->layout.slots_in(std::max(spare, budget.bytes / 4)), 1);
        load.out_of_core = sides->slot_count < all;
    }
    int room = blocking.count();
    while (room >= fewest && footprint(room).total_bytes() > budget.bytes) {
        --room;
    }
    if (room < fewest) {
        refuse_memory(factoring.resident     ? "resident columns need"
                      : blocking.count() > 1 ? "blocks of this size need"
                                             : "the whole matrix needs",
                      footprint(fewest).total_bytes(), budget);
    }
    Slots slots{owned, std::min(room - owned, most_guests)};
    if (room < in_core) {
        load.out_of_core = true;
        slots.guests = std::clamp(room / 4, fewest_guests, most_guests);
        slots.homes = room - slots.guests;
    }
    load.memory = footprint(slots.homes + slots.guests);
    load.copy_bytes = layout.bytes_of(1);
    return slots;
}

std::int64_t elements_of(const Factoring& factoring, int column) {
    const Blocking& blocking = factoring.blocking;
    const std::int64_t width = blocking.width(column);
    return factoring.factorization == Factorization::cholesky
               ? width * blocking.length(blocking.from(column)) - width * (width - 1) / 2
               : width * blocking.order;
}

} // namespace

Allotment allot(const Factoring& factoring, const std::vector<DeviceBudget>& devices,
                schedule::Schedule& schedule) {
    const Blocking& blocking = factoring.blocking;
    const std::int64_t element = element_bytes(factoring.precision);
    const Ownership ownership = deal_columns(factoring.factorization, blocking, devices);
    Allotment allotment{{matrix_store, blocking, element, factoring.host_stride, factoring.upper},
                        ownership.owners,
                        place_panels(factoring.panels, ownership.owners, devices),
                        std::vector<Slots>(devices.size())};
    allotment.factorers.resize(blocking.panels());
    for (int device = 0; device < std::ssize(devices); ++device) {
        schedule.loads[device].share = ownership.shares[device];
        require_share(devices[device].id, devices[device].share, ownership.shares[device],
                      "smaller blocks divide it more finely");
    }
    const std::vector<Range> ranges = deal_right_sides(factoring, devices);
    for (int device = 0; device < std::ssize(devices); ++device) {
        const DeviceBudget& budget = devices[device];
        schedule::Load& load = schedule.loads[device];
        Allotment::RightSides* sides = nullptr;
        if (const Range range = ranges[device]; !range.empty()) {
            // A whole matrix in one block is a baseline's, whose right-hand sides go in one piece too.
            const std::int64_t width = blocking.count() == 1 ? range.size()
                                                             : slab_width(blocking.order, range.size(),
                                                                          blocking.block, element, budget);
            sides = &allotment.right_sides.emplace_back(
                Allotment::RightSides{device,
                                      {.store = second_store,
                                       .blocking = {blocking.order, blocking.block, range.size(), width},
                                       .element_bytes = element,
                                       .host_stride = factoring.right_sides_stride,
                                       .host_offset = range.begin * factoring.right_sides_stride,
                                       .is_private = true}});
        }
        const auto owned = static_cast<int>(std::ranges::count(allotment.owners, device));
        if (budget.is_processor) {
            load.memory.bytes[schedule::Footprint::scratch] =
                factoring.factorization == Factorization::qr && owned > 0
                    ? qr_working_bytes(blocking, factoring.precision, blocking.count())
                    : 0;
        } else if (owned + std::ranges::count(allotment.factorers, device) > 0) {
            allotment.matrix_slots[device] =
                divide_memory(factoring, allotment.layout, budget, owned, sides, load);
            std::int64_t elements = ranges[device].size() * blocking.order;
            for (int column = 0; column < blocking.count(); ++column) {
                elements += allotment.owners[column] == device ? elements_of(factoring, column) : 0;
            }
            load.minimum_bytes = factoring.resident ? 0 : 2 * elements * element;
        }
    }
    return allotment;
}

} // namespace splitpoint::ops::factor
