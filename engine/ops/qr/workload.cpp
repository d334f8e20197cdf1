#include "engine/ops/factor/problem.hpp"
#include "engine/ops/factor/steps.hpp"
#include "engine/ops/registry.hpp"

#include <set>

namespace splitpoint::ops {
namespace factor {
namespace {

/// A panel's reflectors are applied at once, as C -= V S'⁻¹ V' C. Each device works out S for itself, and
/// keeps it with the top of V in squares of working memory: two for each panel, and then one for each slot.
class QrSteps final : public Steps {
public:
    using Steps::Steps;

    void factor(int column, int on, int /*owner*/) override {
        factor_whole(kernels::Routine::qr, column, on);
    }

    void update(int device, Range panels, Columns columns, bool urgent) override {
        for (int panel = static_cast<int>(panels.begin); panel < panels.end; ++panel) {
            residence().fetch(device, {&panel, 1}, from(panel), true);
            if (prepared_.emplace(device, panel).second) {
                prepare(calls_on(device, true), panel);
            }
            for_each_run(device, columns,
                         [&](Columns run) { reflect(calls_on(device, urgent), panel, run); });
        }
    }

private:
    Access squares(const Calls& calls, std::int64_t first, std::int64_t count) const {
        const std::int64_t side = blocking().width(0);
        return {calls.is_processor() ? schedule::scratch_store : second_store,
                first * side * side,
                side,
                {first, first + count}};
    }

    Access top_of_v(const Calls& calls, std::int64_t panel) const { return squares(calls, 2 * panel, 2); }

    Access triangle_of(const Calls& calls, int panel) const {
        Access access = top_of_v(calls, panel);
        access.offset += blocking().depth(panel) * access.stride;
        return access;
    }

    /// C = V' B + beta C, with B given as the rows beside the top of V and those below.
    void project(const Calls& calls, int panel, std::int64_t width, const Access& top, const Access& below,
                 Scalar beta, const Access& c) const {
        const std::int64_t depth = blocking().depth(panel);
        calls.multiply({depth, width, depth}, 1, {top_of_v(calls, panel), Op::conjugate}, {top}, beta, c);
        if (const Range rest = from(panel + 1); !rest.empty()) {
            calls.multiply({depth, width, blocking().length(rest)}, 1,
                           {residence().read(calls.device(), {&panel, 1}, rest), Op::conjugate}, {below}, 1,
                           c);
        }
    }

    void prepare(const Calls& calls, int panel) const {
        const int device = calls.device();
        const std::int64_t depth = blocking().depth(panel);
        residence().fetch_record(device, panel, true);
        calls.add({kernels::Routine::reflectors, {.m = depth, .n = depth}},
                  residence().read(device, {&panel, 1}, {panel, panel + 1}), residence().read_record(panel),
                  top_of_v(calls, panel));
        project(calls, panel, depth, top_of_v(calls, panel),
                residence().read(device, {&panel, 1}, from(panel + 1)), 1, triangle_of(calls, panel));
    }

    void reflect(const Calls& calls, int panel, Columns run) const {
        const int device = calls.device();
        const std::int64_t depth = blocking().depth(panel);
        const std::int64_t width = residence().width_of(run);
        const Access top = residence().write(device, run, {panel, panel + 1});
        const Access below = residence().write(device, run, from(panel + 1));
        const Access work =
            squares(calls, std::int64_t{2} * blocking().panels() + residence().slot_of(device, run.front()),
                    std::ssize(run));
        project(calls, panel, width, top, below, 0, work);
        calls.solve({{.upper = true}, Op::conjugate}, {depth, width}, triangle_of(calls, panel), work);
        calls.multiply({depth, width, depth}, -1, {top_of_v(calls, panel)}, {work}, 1, top);
        calls.multiply({blocking().length(from(panel + 1)), width, depth}, -1,
                       {residence().read(device, {&panel, 1}, from(panel + 1))}, {work}, 1, below);
    }

    std::set<std::pair<int, int>> prepared_; ///< Devices and panels.
};

} // namespace

std::unique_ptr<Steps> make_qr_steps(const Steps::Tools& tools) {
    return std::make_unique<QrSteps>(tools);
}

std::int64_t qr_working_bytes(const Blocking& blocking, kernels::Precision precision, int slot_count) {
    const std::int64_t squares = blocking.count() == 1 ? 0 : 2 * blocking.panels() + slot_count;
    return squares * blocking.width(0) * blocking.width(0) * element_bytes(precision);
}

} // namespace factor

Workload qr_workload() {
    return factor::workload_of<factor::Factorization::qr>();
}

} // namespace splitpoint::ops
