#include "engine/runtime/execute/parts.hpp"

#include <cmath>

namespace splitpoint::execute {
namespace {

bool is_survey(const schedule::Task& task) {
    const auto* call = std::get_if<kernels::EmulatedCall>(&task.command);
    return call != nullptr && call->surveys();
}

std::optional<Emulated> emulated_by(const Job& job, int device) {
    Emulated emulated;
    double all = 0;
    for (int index = 0; index < job.graph().size(); ++index) {
        const schedule::Task& task = job.graph()[index];
        if (task.device != device || task.copies()) {
            continue;
        }
        all += task.amount();
        const auto* call = std::get_if<kernels::EmulatedCall>(&task.command);
        if (call != nullptr && call->step == kernels::EmulationStep::multiply) {
            const int moduli = job.records[index].moduli;
            (moduli > 0 ? emulated.fraction : emulated.declined) += task.amount();
            emulated.moduli = std::max(emulated.moduli, moduli);
        }
    }
    if (emulated.fraction + emulated.declined == 0) {
        return std::nullopt;
    }
    return Emulated{emulated.fraction / all, emulated.declined / all, emulated.moduli};
}

} // namespace

std::unique_ptr<Part> make_part(Unit& unit, std::shared_ptr<Job> job, Route route,
                                const schedule::CoreDivision& cores) {
    return unit.processor ? make_processor_part(unit, std::move(job), cores.threads)
                          : make_accelerator_part(unit, std::move(job), route, cores.stagers);
}

DeviceWork work_of(const Job& job, int device, Purpose purpose, std::vector<Span>& spans) {
    const schedule::Schedule& schedule = job.schedule();
    const schedule::Load& load = schedule.loads.at(device);
    DeviceWork work{.share = load.share,
                    .computes_in = schedule.precision,
                    .minimum_bytes = load.minimum_bytes,
                    .out_of_core = load.out_of_core,
                    .emulated = emulated_by(job, device)};
    for (int index = 0; index < schedule.graph.size(); ++index) {
        const schedule::Task& task = schedule.graph[index];
        if (task.device != device) {
            continue;
        }
        if (task.copies()) {
            (task.activity == Activity::upload ? work.uploaded_bytes : work.downloaded_bytes) +=
                std::llround(task.amount());
        } else if (task.c.store == schedule::mapped_store) {
            work.downloaded_bytes += schedule::result_bytes(std::get<kernels::Gemm>(task.command));
        }
        if (purpose == Purpose::trace && !is_survey(task)) {
            const auto [start_s, end_s, moduli] = job.records[index];
            spans.push_back({device, task.activity, start_s, end_s, task.amount(),
                             moduli > 0 ? std::optional(moduli) : std::nullopt});
        }
    }
    std::ranges::stable_sort(spans, {}, &Span::start_s);
    return work;
}

} // namespace splitpoint::execute
