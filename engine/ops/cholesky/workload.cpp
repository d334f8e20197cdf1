#include "engine/ops/factor/problem.hpp"
#include "engine/ops/factor/steps.hpp"
#include "engine/ops/registry.hpp"

#include <numeric>

namespace splitpoint::ops {
namespace factor {
namespace {

class CholeskySteps final : public Steps {
public:
    using Steps::Steps;

    Range tiles_of(int column) const override { return from(column); }

    /// Only the diagonal tile travels to be factored. The owner solves for the rest of the column.
    void factor(int column, int on, int owner) override {
        const Columns own{&column, 1};
        const Range diagonal{column, column + 1};
        const std::int64_t width = blocking().width(column);
        residence().fetch(on, own, diagonal, true);
        calls_on(on, true).add({.routine = kernels::Routine::cholesky,
                                .sizes = {.m = width, .n = width},
                                .form = {.upper = upper()}},
                               {}, residence().write_record(on, column),
                               residence().write(on, own, diagonal));
        if (const Range below = from(column + 1); !below.empty()) {
            const std::int64_t length = blocking().length(below);
            residence().fetch(owner, own, from(column), true);
            calls_on(owner, true)
                .solve({{.upper = upper(), .on_right = !upper()}, Op::conjugate},
                       {upper() ? width : length, upper() ? length : width},
                       residence().read(owner, own, diagonal), residence().write(owner, own, below));
        }
    }

    /// Panels that lie side by side are applied in one deep product.
    void update(int device, Range panels, Columns columns, bool urgent) override {
        std::vector<int> all(panels.size());
        std::iota(all.begin(), all.end(), panels.begin);
        for_each_run(device, all, [&](Columns group) {
            residence().fetch(device, group, from(columns.front()), true);
            for_each_group(
                columns, [](int one, int next) { return next == one + 1; },
                [&](Columns run) { update_run(calls_on(device, urgent), group, run); });
        });
    }

    void solve(int device, Residence& sides, Columns columns) override {
        for (const bool adjoint : {upper(), !upper()}) {
            substitute(calls_on(device, false), {{.upper = upper()}, adjoint ? Op::conjugate : Op::none},
                       residence(), sides, columns);
        }
    }

private:
    /// Then the columns are block rows of U.
    bool upper() const { return factoring().upper; }

    /// An accelerator's product is fastest as a rectangle, so where it may, it takes strips that waste at
    /// most a sixteenth. Such a product would not keep a complex diagonal real.
    void update_run(const Calls& calls, Columns panels, Columns run) const {
        const int device = calls.device();
        const bool in_strips =
            !calls.is_processor() && !factoring().spares_other_triangle && !is_complex(factoring().precision);
        while (!run.empty()) {
            const Range rows = from(run.front());
            const Columns strip =
                in_strips ? run.first(std::clamp<std::size_t>(rows.size() / 8, 1, run.size())) : run;
            for (const int column : strip) {
                residence().write(device, {&column, 1}, from(column));
            }
            calls.update({.upper = upper(), .transposed = upper(), .hermitian = true, .alpha = -1, .beta = 1},
                         {blocking().length(rows), residence().width_of(strip), residence().width_of(panels)},
                         residence().read(device, panels, rows), residence().read(device, strip, rows),
                         in_strips);
            run = run.subspan(strip.size());
        }
    }
};

} // namespace

std::unique_ptr<Steps> make_cholesky_steps(const Steps::Tools& tools) {
    return std::make_unique<CholeskySteps>(tools);
}

} // namespace factor

Workload cholesky_workload() {
    return factor::workload_of<factor::Factorization::cholesky>();
}

} // namespace splitpoint::ops
