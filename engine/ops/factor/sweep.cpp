#include "engine/ops/factor/sweep.hpp"

#include <numeric>

namespace splitpoint::ops::factor {

Sweep::Sweep(schedule::Graph& graph, const std::vector<DeviceBudget>& devices, int device,
             const Layout& layout, int slot_count, int groups)
    : device_(device), is_processor_(devices[device].is_processor), slot_count_(slot_count),
      group_(layout.blocking.count()),
      residence_(graph, layout, devices, Slots{.homes = slot_count}.only_on(device, devices.size())) {
    if (!is_processor_ && slot_count < group_) {
        group_ = std::max(slot_count / 2, 1);
        slot_count_ = slot_count / group_ * group_;
    } else if (!is_processor_) {
        group_ = static_cast<int>(schedule::ceil_div(group_, groups));
    }
}

void Sweep::run(const std::function<Range(int)>& needed, const std::function<void(Columns)>& work) {
    const Columns all = residence_.all_columns();
    for (std::size_t first = 0; first < all.size(); first += group_) {
        const Columns group = all.subspan(first, std::min<std::size_t>(group_, all.size() - first));
        for (const int column : is_processor_ ? Columns() : group) {
            residence_.settle(device_, column, column % slot_count_);
            residence_.fetch(device_, {&column, 1}, needed(column), false);
        }
        work(group);
        residence_.fetch(Residence::host, group, residence_.blocking().from(0), false);
    }
}

SweepSlots divide_for_sweep(const Layout& panels, const Layout& own, const Sweeping& sweeping,
                            const DeviceBudget& budget, schedule::Load& load) {
    if (budget.is_processor) {
        return {};
    }
    const int all_panels = panels.blocking.count();
    const int all_own = own.blocking.count();
    SweepSlots chosen{all_panels, all_own, sweeping.resident ? 1 : sweeping.groups};
    const auto bytes = [&] { return panels.bytes_of(chosen.panels) + own.bytes_of(std::max(chosen.own, 1)); };
    load.out_of_core = bytes() > budget.bytes;
    if (load.out_of_core && !sweeping.resident) {
        const int fewest = std::min(all_panels, fewest_guests);
        // Panels that cannot all stay come again for each group, so the groups get most of the room.
        chosen.panels = panels.bytes_of(all_panels) <= budget.bytes / 2
                            ? all_panels
                            : std::clamp(panels.slots_in(budget.bytes / 4), fewest, most_guests);
        if (own.slots_in(budget.bytes - panels.bytes_of(chosen.panels)) == 0) {
            chosen.panels = fewest;
        }
        chosen.own = own.slots_in(budget.bytes - panels.bytes_of(chosen.panels));
        chosen.groups = 1;
    }
    if (bytes() > budget.bytes) {
        refuse_memory(sweeping.resident   ? "resident operands need"
                      : sweeping.is_whole ? "the whole matrices need"
                                          : "blocks of this size need",
                      bytes(), budget);
    }
    load.memory.bytes.at(panels.store) = panels.bytes_of(chosen.panels);
    load.memory.bytes.at(own.store) = own.bytes_of(chosen.own);
    load.copy_bytes = std::min(panels.bytes_of(1), own.bytes_of(1));
    return chosen;
}

std::int64_t slab_width(std::int64_t rows, std::int64_t columns, std::int64_t block,
                        std::int64_t element_bytes, const DeviceBudget& budget) {
    constexpr std::int64_t enough_slabs = 32;
    constexpr std::int64_t enough_bytes = 32 << 20;
    if (budget.is_processor) {
        return columns;
    }
    const std::int64_t fitting = std::min(enough_bytes, budget.bytes / 8) /
                                 (schedule::round_up(rows, Layout::alignment) * element_bytes);
    return std::max(block, std::min(columns / enough_slabs, fitting) / block * block);
}

std::vector<Range> cut_columns(std::int64_t count, const std::vector<DeviceBudget>& devices,
                               const std::function<double(std::int64_t)>& work_before) {
    const std::int64_t grain = count < 512 ? 1 : 8;
    const auto column_at = [&](std::int64_t step) { return std::min(step * grain, count); };
    std::vector<Range> ranges;
    double shares = 0;
    for (const DeviceBudget& device : devices) {
        shares += device.share;
        // The nearest cut: the first whose next step is mostly beyond the work.
        Range steps{0, schedule::ceil_div(count, grain)};
        while (!steps.empty()) {
            const std::int64_t step = std::midpoint(steps.begin, steps.end);
            if (work_before(column_at(step)) + work_before(column_at(step + 1)) <
                2 * shares * work_before(count)) {
                steps.begin = step + 1;
            } else {
                steps.end = step;
            }
        }
        ranges.push_back({ranges.empty() ? 0 : ranges.back().end, column_at(steps.begin)});
    }
    // Shares add up to 1 only within their rounding.
    std::find_if(ranges.rbegin(), ranges.rend(), [](Range range) { return !range.empty(); })->end = count;
    return ranges;
}

std::vector<Range> share_columns(std::int64_t count, const std::vector<DeviceBudget>& devices,
                                 const std::function<double(std::int64_t)>& work_before,
                                 schedule::Schedule& schedule) {
    std::vector<Range> ranges = cut_columns(count, devices, work_before);
    for (int device = 0; device < std::ssize(devices); ++device) {
        const double share =
            (work_before(ranges[device].end) - work_before(ranges[device].begin)) / work_before(count);
        require_share(devices[device].id, devices[device].share, share,
                      "the result is too small to be divided like this");
        schedule.loads[device].share = share;
    }
    return ranges;
}

void substitute(const Calls& calls, const Triangle& triangle, Residence& a, Residence& sides,
                Columns columns) {
    const int device = calls.device();
    const Blocking& blocking = a.blocking();
    const bool on_right = triangle.form.on_right;
    const std::int64_t width = sides.width_of(columns);
    const auto sizes = [&](Range tiles, Range terms = {}) {
        const std::int64_t length = blocking.length(tiles);
        return Calls::Sizes{on_right ? width : length, on_right ? length : width, blocking.length(terms)};
    };
    if (calls.is_processor()) {
        const Range all = blocking.from(0);
        a.fetch(device, a.all_columns(), all, false);
        calls.solve(triangle, sizes(all), a.read(device, a.all_columns(), all),
                    sides.write(device, columns, all));
        return;
    }
    const bool transposed = triangle.op != Op::none;
    const bool forwards = (triangle.form.upper == transposed) != on_right;
    const bool lies_below = triangle.form.upper == a.by_rows();
    // A panel either takes its solved tile off the unsolved ones, or the solved ones off its own.
    const bool reaches_ahead = lies_below == forwards;
    for (int step = 0; step < blocking.count(); ++step) {
        const int panel = forwards ? step : blocking.count() - 1 - step;
        const Range diagonal{panel, panel + 1};
        const Range others = lies_below ? blocking.from(panel + 1) : Range{0, panel};
        const auto subtract = [&](Range solved, Range unsolved, Scalar scale) {
            const Multiplicand part{a.read(device, {&panel, 1}, others), triangle.op};
            const Multiplicand known{sides.read(device, columns, solved)};
            calls.multiply(sizes(unsolved, solved), -1, on_right ? known : part, on_right ? part : known,
                           scale, sides.write(device, columns, unsolved));
        };
        a.fetch(device, {&panel, 1}, lies_below ? blocking.from(panel) : Range{0, panel + 1},
                !a.has_room_for_all(device));
        // Alpha scales each tile when it is first written.
        Triangle own = triangle;
        own.alpha = step == 0 ? triangle.alpha : 1;
        if (!reaches_ahead && step > 0) {
            subtract(others, diagonal, triangle.alpha);
        }
        calls.solve(own, sizes(diagonal), a.read(device, {&panel, 1}, diagonal),
                    sides.write(device, columns, diagonal));
        if (reaches_ahead && !others.empty()) {
            subtract(diagonal, others, own.alpha);
        }
    }
}

void untime_copies(schedule::Schedule& schedule, std::optional<int> store) {
    for (const schedule::Task& task : schedule.graph.take()) {
        if (task.copies() && task.a.store == store.value_or(task.a.store)) {
            schedule.add_copy(task);
        } else {
            schedule.graph.add(task);
        }
    }
}

} // namespace splitpoint::ops::factor
