#include "engine/ops/factor/problem.hpp"
#include "engine/ops/factor/steps.hpp"
#include "engine/ops/qr/reflections.hpp"
#include "engine/ops/registry.hpp"

namespace splitpoint::ops {
namespace factor {
namespace {

class QrSteps final : public Steps {
public:
    using Steps::Steps;

    void factor(int column, int on, int /*owner*/) override {
        factor_whole(kernels::Routine::qr, column, on);
    }

    void update(int device, Range panels, Columns columns, bool urgent) override {
        for (int panel = static_cast<int>(panels.begin); panel < panels.end; ++panel) {
            reflections_.prepare(calls_on(device, true), panel);
            for_each_run(device, columns, [&](Columns run) {
                reflections_.apply(calls_on(device, urgent), panel, run, Op::conjugate);
            });
        }
    }

private:
    Reflections reflections_{residence()};
};

} // namespace

std::unique_ptr<Steps> make_qr_steps(const Steps::Tools& tools) {
    return std::make_unique<QrSteps>(tools);
}

} // namespace factor

Workload qr_workload() {
    return factor::workload_of<factor::Factorization::qr>();
}

} // namespace splitpoint::ops
