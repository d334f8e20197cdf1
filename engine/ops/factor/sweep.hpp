#pragma once

#include "engine/ops/factor/calls.hpp"
#include "engine/ops/factor/residence.hpp"

/// Results whose columns are independent of each other, and each read panels of one matrix: the right-hand
/// sides of a solve, and a symmetric product.
namespace splitpoint::ops::factor {

/// How a planner of such a result is to go through it.
struct Sweeping {
    std::int64_t block = 0;
    /// An accelerator takes its columns in this many groups, so that one comes and another leaves while it
    /// works on a third.
    int groups = 1;
    bool resident = false;
    /// One library call between copies of whole matrices, as a baseline makes.
    bool is_whole = false;
};

/// One device's columns of the result.
class Sweep {
public:
    /// `slot_count` is for an accelerator. With fewer slots than columns, two groups take turns in them.
    Sweep(schedule::Graph& graph, const std::vector<DeviceBudget>& devices, int device, const Layout& layout,
          int slot_count, int groups);

    Residence& residence() { return residence_; }

    /// Brings each group's `needed` tiles, lets `work` add its tasks, and sends home what those wrote.
    void run(const std::function<Range(int column)>& needed, const std::function<void(Columns)>& work);

private:
    int device_;
    bool is_processor_;
    int slot_count_;
    int group_;
    Residence residence_;
};

/// An accelerator's slots for the panels, all of which are guests, and for its own columns.
struct SweepSlots {
    int panels = 0;
    int own = 0;
    int groups = 1;
};

/// Divides a device's budget, and enters that in its load. Throws Unsuitable.
SweepSlots divide_for_sweep(const Layout& panels, const Layout& own, const Sweeping& sweeping,
                            const DeviceBudget& budget, schedule::Load& load);

/// For the columns of a matrix that has no diagonal to follow: wider than the block where they are short and
/// many.
std::int64_t slab_width(std::int64_t rows, std::int64_t columns, std::int64_t block,
                        std::int64_t element_bytes, const DeviceBudget& budget);

/// A range of the `count` columns for each device, by its share of the work, which `work_before` sums.
std::vector<Range> cut_columns(std::int64_t count, const std::vector<DeviceBudget>& devices,
                               const std::function<double(std::int64_t column)>& work_before);

/// The same, with the shares entered in the loads. Throws Unsuitable if they are far from those asked.
std::vector<Range> share_columns(std::int64_t count, const std::vector<DeviceBudget>& devices,
                                 const std::function<double(std::int64_t column)>& work_before,
                                 schedule::Schedule& schedule);

/// Solves for these columns of `sides` with the triangle in `a`, which have the same tiles. Solving from the
/// right, `sides` goes by rows.
void substitute(const Calls& calls, const Triangle& triangle, Residence& a, Residence& sides,
                Columns columns);

/// Moves the copies of one store, or else of all, out of a resident schedule's timed graph.
void untime_copies(schedule::Schedule& schedule, std::optional<int> store = std::nullopt);

} // namespace splitpoint::ops::factor
