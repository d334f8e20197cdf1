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
    return call.flops();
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
