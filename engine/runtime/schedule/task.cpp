#include "engine/runtime/schedule/task.hpp"

namespace splitpoint::schedule {
namespace {

double amount_of(const Lines& lines) {
    return static_cast<double>(lines.count * lines.length * lines.element_bytes);
}

double amount_of(const StreamKernel& kernel) {
    return kernel.flops;
}

double amount_of(const kernels::Gemm& call) {
    return flops_of(call);
}

double amount_of(const kernels::EmulatedCall& call) {
    return call.surveys() ? 0 : flops_of(call.product);
}

double amount_of(const kernels::DenseCall& call) {
    const auto m = static_cast<double>(call.sizes.m);
    const auto n = static_cast<double>(call.sizes.n);
    const auto k = static_cast<double>(call.sizes.k);
    switch (call.routine) {
    case kernels::Routine::multiply:
        return amount_of(call.sizes) * static_cast<double>(call.batch);
    case kernels::Routine::symmetric:
        return (2 * n - m) * m * k;
    case kernels::Routine::cholesky:
        return n * n * n / 3;
    case kernels::Routine::lu:
        return (m - n / 3) * n * n;
    case kernels::Routine::solve_left:
        return m * m * n;
    case kernels::Routine::solve_right:
        return m * n * n;
    case kernels::Routine::permute:
    case kernels::Routine::swap_rows:
        break;
    }
    return 0;
}

} // namespace

double Task::amount() const {
    return std::visit([](const auto& each) { return amount_of(each); }, command);
}

Task copy_task(int device, Activity direction, const Lines& lines, const Access& on_host,
               const Access& on_device, std::optional<Lane> lane) {
    return {.device = device,
            .activity = direction,
            .lane = lane.value_or(direction == Activity::upload ? Lane::upload : Lane::download),
            .command = lines,
            .a = on_host,
            .c = on_device};
}

} // namespace splitpoint::schedule
