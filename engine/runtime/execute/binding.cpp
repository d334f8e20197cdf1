#include "engine/runtime/execute/binding.hpp"

namespace splitpoint::execute {

using schedule::Footprint;
using schedule::Task;

Binding::Binding(Station& station, const Job& job) : station_(station), host_(job.host()) {
    if (std::ranges::any_of(job.graph().tasks(),
                            [](const Task& task) { return task.c.store == schedule::mapped_store; })) {
        mapped_ = station.accelerator().map_pinned(host_.back().data(), host_.back().bytes());
    }
}

kernels::Copy Binding::copy_of(const Task& task) const {
    const auto& lines = std::get<schedule::Lines>(task.command);
    return {.host = {host_.at(task.a.store).data() + task.a.offset * lines.element_bytes, task.a.stride},
            .device = on_device(task.c),
            .rows = lines.count,
            .columns = lines.length,
            .element_bytes = lines.element_bytes};
}

int Binding::enqueue(const Task& task) const {
    kernels::Queue& queue = station_.queue(task.lane);
    if (task.copies()) {
        task.activity == Activity::upload ? queue.upload(copy_of(task)) : queue.download(copy_of(task));
        return 0;
    }
    const kernels::DeviceOperands operands{
        on_device(task.a), on_device(task.b), on_device(task.c),
        station_.buffer(is_urgent(task.lane) ? Footprint::urgent_scratch : Footprint::scratch)};
    if (const auto* product = std::get_if<kernels::Gemm>(&task.command)) {
        queue.gemm(*product, operands);
    } else if (const auto* kernel = std::get_if<schedule::StreamKernel>(&task.command)) {
        station_.streaming().enqueue(queue, kernel->call, kernel->variant, operands);
    } else if (const auto* call = std::get_if<kernels::EmulatedCall>(&task.command)) {
        const int moduli = station_.emulation().enqueue(queue, *call, operands);
        if (moduli == 0 && call->step == kernels::EmulationStep::multiply) {
            queue.gemm(call->product, operands);
        }
        return moduli;
    } else {
        station_.dense().enqueue(queue, std::get<kernels::DenseCall>(task.command), operands);
    }
    return 0;
}

kernels::DeviceMatrix Binding::on_device(const schedule::Access& access) const {
    kernels::Buffer* buffer = access.store == schedule::no_store       ? nullptr
                              : access.store == schedule::mapped_store ? mapped_.get()
                                                                       : station_.buffer(access.store);
    return {buffer, access.offset, access.stride};
}

} // namespace splitpoint::execute
