#include "engine/ops/factor/problem.hpp"
#include "engine/ops/factor/steps.hpp"
#include "engine/ops/registry.hpp"

namespace splitpoint::ops {
namespace factor {
namespace {

class LuSteps final : public Steps {
public:
    using Steps::Steps;

    void factor(int column, int on, int /*owner*/) override {
        factor_whole(kernels::Routine::lu, column, on);
    }

    void update(int device, Range panels, Columns columns, bool urgent) override {
        for (int panel = static_cast<int>(panels.begin); panel < panels.end; ++panel) {
            residence().fetch_record(device, panel, true);
            residence().fetch(device, {&panel, 1}, from(panel), true);
            for_each_run(device, columns, [&](Columns run) {
                swap_rows(calls_on(device, urgent), panel, residence(), run);
                eliminate(calls_on(device, urgent), panel, run);
            });
        }
    }

    bool reaches_back() const override { return true; }

    /// The swaps of later panels bring L into LAPACK's order.
    void reach_back(int device, Range panels, Columns columns) override {
        residence().fetch(device, columns, from(panels.begin), true);
        for (int panel = static_cast<int>(panels.begin); panel < panels.end; ++panel) {
            residence().fetch_record(device, panel, true);
            for_each_run(device, columns,
                         [&](Columns run) { swap_rows(calls_on(device, false), panel, residence(), run); });
        }
    }

    void solve(int device, Residence& sides, Columns columns) override {
        const Calls calls = calls_on(device, false);
        for (int panel = 0; panel < blocking().panels(); ++panel) {
            residence().fetch_record(device, panel, true);
            swap_rows(calls, panel, sides, columns);
        }
        substitute(calls, {{.unit_diagonal = true}}, residence(), sides, columns);
        substitute(calls, {{.upper = true}}, residence(), sides, columns);
    }

private:
    void swap_rows(const Calls& calls, int panel, Residence& matrix, Columns run) const {
        calls.add(
            {kernels::Routine::swap_rows,
             {.m = blocking().length(from(panel)), .n = matrix.width_of(run), .k = blocking().depth(panel)}},
            residence().read_record(panel), {}, matrix.write(calls.device(), run, from(panel)));
    }

    void eliminate(const Calls& calls, int panel, Columns run) const {
        const int device = calls.device();
        const Range top{panel, panel + 1};
        const Range below = from(panel + 1);
        const std::int64_t depth = blocking().depth(panel);
        const std::int64_t width = residence().width_of(run);
        calls.solve({{.unit_diagonal = true}}, {depth, width}, residence().read(device, {&panel, 1}, top),
                    residence().write(device, run, top));
        calls.multiply({blocking().length(below), width, depth}, -1,
                       {residence().read(device, {&panel, 1}, below)}, {residence().read(device, run, top)},
                       1, residence().write(device, run, below));
    }
};

} // namespace

std::unique_ptr<Steps> make_lu_steps(const Steps::Tools& tools) {
    return std::make_unique<LuSteps>(tools);
}

} // namespace factor

Workload lu_workload() {
    return factor::workload_of<factor::Factorization::lu>();
}

} // namespace splitpoint::ops
