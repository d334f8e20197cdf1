#pragma once

#include "engine/ops/factor/planner.hpp"
#include "engine/ops/factor/sweep.hpp"

namespace splitpoint::ops::factor {

/// The steps of one factorization as tasks, each after the copies that it needs. The planner orders them.
class Steps {
public:
    struct Tools {
        schedule::Graph& graph;
        Residence& residence;
        const std::vector<DeviceBudget>& devices;
        const Factoring& factoring;
    };

    explicit Steps(const Tools& tools) : tools_(tools) {}
    virtual ~Steps() = default;

    /// The tiles of a column that the factorization reads and writes.
    virtual Range tiles_of(int /*column*/) const { return from(0); }

    /// Factors a column that has had all its updates.
    virtual void factor(int column, int on, int owner) = 0;

    /// Applies factored panels to later columns of one device, which are in adjacent slots.
    virtual void update(int device, Range panels, Columns columns, bool urgent) = 0;

    /// Whether a panel changes the columns before it, and how.
    virtual bool reaches_back() const { return false; }
    virtual void reach_back(int /*device*/, Range /*panels*/, Columns /*columns*/) {}

    /// Solves for right-hand sides with the finished factors.
    virtual void solve(int /*device*/, Residence& /*sides*/, Columns /*columns*/) {
        throw Unsuitable("this factorization solves no system");
    }

protected:
    const Factoring& factoring() const { return tools_.factoring; }
    const Blocking& blocking() const { return factoring().blocking; }
    Residence& residence() const { return tools_.residence; }
    Range from(std::int64_t tile) const { return blocking().from(tile); }

    Calls calls_on(int device, bool urgent) const {
        return {tools_.graph, factoring().precision, tools_.devices, device, urgent};
    }

    /// Calls `use` with each longest run of columns in which `follows(previous, next)` holds.
    static void for_each_group(Columns columns, auto follows, auto use) {
        while (!columns.empty()) {
            std::size_t count = 1;
            while (count < columns.size() && follows(columns[count - 1], columns[count])) {
                ++count;
            }
            use(columns.first(count));
            columns = columns.subspan(count);
        }
    }

    /// Of columns that lie side by side, as an accelerator's do even where other devices own some between
    /// them.
    void for_each_run(int device, Columns columns, const std::function<void(Columns)>& use) const {
        const auto lie_together = [&](int one, int next) {
            const int slot = residence().slot_of(device, one);
            return slot >= 0 && residence().slot_of(device, next) == slot + 1;
        };
        for_each_group(columns, lie_together, use);
    }

    /// All of a column from the diagonal down, by one call that leaves a record.
    void factor_whole(kernels::Routine routine, int column, int on) const {
        const Columns own{&column, 1};
        residence().fetch(on, own, from(column), true);
        calls_on(on, true).add(
            {routine, {.m = blocking().length(from(column)), .n = blocking().width(column)}}, {},
            residence().write_record(on, column), residence().write(on, own, from(column)));
    }

private:
    Tools tools_;
};

/// Each in the folder of its name.
std::unique_ptr<Steps> make_cholesky_steps(const Steps::Tools& tools);
std::unique_ptr<Steps> make_lu_steps(const Steps::Tools& tools);
std::unique_ptr<Steps> make_qr_steps(const Steps::Tools& tools);

} // namespace splitpoint::ops::factor
