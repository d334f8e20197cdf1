#include "engine/runtime/schedule/graph.hpp"

#include "engine/core/types/unsuitable.hpp"

#include <fmt/core.h>

#include <utility>

namespace splitpoint::schedule {
namespace {

/// An accelerator's memory has the number after its device's.
constexpr int host_memory = 0;

} // namespace

int Graph::add(Task task, int after) {
    if (size() == most_tasks_) {
        throw Unsuitable(fmt::format(
            "this would take more than {} steps; allow more device memory, or choose larger blocks",
            most_tasks_));
    }
    const bool on_host = task.activity == Activity::cpu;
    task.lane = on_host ? Lane::compute : task.lane;
    const int queue = queue_of(task);
    const int own = on_host ? host_memory : task.device + 1;
    const bool downloads = task.activity == Activity::download;

    grown_to(needed_, queue);
    std::ranges::fill(needed_, no_task);
    if (after != no_task) {
        needed_[queue_of(tasks_[after])] = after;
    }
    const auto* dense = std::get_if<kernels::DenseCall>(&task.command);
    const bool writes_vectors = dense != nullptr && dense->routine == kernels::Routine::svd;
    use(task.copies() ? host_memory : own, task.a, downloads || writes_vectors, queue);
    use(own, task.b, dense != nullptr && dense->writes_record(), queue);
    use(own, task.c, !downloads, queue);

    // Lanes run in order, so a wait that an earlier task of this lane has made is not made again.
    std::vector<int>& awaited = grown_to(awaited_, queue);
    awaited.resize(needed_.size(), no_task);
    for (int other = 0; other < std::ssize(needed_); ++other) {
        if (other != queue && needed_[other] > awaited[other]) {
            waits_.push_back(awaited[other] = needed_[other]);
        }
    }
    wait_ends_.push_back(static_cast<int>(waits_.size()));
    tasks_.push_back(std::move(task));
    return size() - 1;
}

std::vector<Task> Graph::take() {
    return std::exchange(*this, Graph(most_tasks_)).tasks_;
}

void Graph::use(int memory, const Access& access, bool writes, int queue) {
    for (std::int64_t section = access.sections.begin; section < access.sections.end; ++section) {
        std::vector<Use>& earlier =
            grown_to(grown_to(uses_, memory * (scratch_store + 1) + access.store), section);
        for (const Use& other : earlier) {
            if ((writes || other.writes) && other.cells.overlaps(access.cells)) {
                needed_[other.queue] = std::max(needed_[other.queue], other.task);
            }
        }
        // Whatever would wait for these will wait for this task, which comes after them.
        std::erase_if(earlier, [&](const Use& other) {
            return (writes || (!other.writes && other.queue == queue)) && access.cells.contains(other.cells);
        });
        earlier.push_back({access.cells, size(), queue, writes});
    }
}

} // namespace splitpoint::schedule
