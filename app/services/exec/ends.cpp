#include "app/services/exec/ends.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/workloads/dense.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "engine/results/analysis/sizes.hpp"

#include <algorithm>

namespace splitpoint::exec {
namespace {

std::optional<offload::Likeness> likeness_of_run(const Plan& plan, const Shape& size) {
    using offload::Operation;
    if (plan.workload == "solve") {
        return likeness_of(kinds::positive_definite.of(plan) ? Operation::posv : Operation::gesv,
                           {size.m, kinds::rhs.of(plan)});
    }
    const std::optional<Basis> basis = basis_named(plan.workload, kinds::values_only.of(plan));
    // The rules of qr are for tall matrices.
    if (!basis || (basis == Basis::qr && size.m < size.n)) {
        return std::nullopt;
    }
    return offload::Likeness{*basis, kinds::on_right.of(plan) ? Shape{size.n, size.m} : size};
}

/// The fastest point of a size that one device did alone: the CPU, or else any other. A program calls LAPACK
/// as a baseline on the CPU does, and its BLAS does not emulate.
const Point* fastest_alone(const Run& run, const Shape& size, int cpu, bool on_cpu) {
    const Point* fastest = nullptr;
    for (const Point& point : run.points) {
        const bool counts =
            on_cpu ? !asks_for_emulation(point.setting) : !is_baseline(point.setting.strategy);
        const std::optional<int> device = analysis::sole_device(point);
        if (point.setting.shape == size && counts && device && (device == cpu) == on_cpu) {
            analysis::keep_faster(fastest, point);
        }
    }
    return fastest;
}

/// A search does not time a CPU that the model rules out by a wide margin.
std::optional<double> cpu_seconds(const Run& run, const Shape& size, int cpu) {
    if (const Point* point = fastest_alone(run, size, cpu, true)) {
        return analysis::measured(*point).median_s;
    }
    const Study* study = analysis::study_of(run, size);
    return study != nullptr && study->model && allows_native(run.plan) ? analysis::predict(*study->model, cpu)
                                                                       : std::nullopt;
}

} // namespace

double copying_seconds(const Plan& plan, const Shape& size, const Hardware& hardware) {
    const WorkloadKind& kind = kind_of(plan);
    if (kind.product != nullptr) {
        return 0;
    }
    // All cores copy, until the memory is the limit: sooner in a laptop than in a server.
    const double bytes_per_s = std::clamp(2e9 * hardware.cpu.usable_cores, 10e9, 30e9);
    const Demand demand = kind.demand(plan, size);
    return ((kind.indivisible ? demand.input_bytes : demand.output_bytes) + demand.output_bytes) /
           bytes_per_s;
}

double program_seconds(const Run& run, const Point& point) {
    double seconds = analysis::measured(point).median_s;
    for (const DeviceWork& work : point.work) {
        if (run.plan.memory == MemoryMode::pinned) {
            seconds += static_cast<double>(work.uploaded_bytes + work.downloaded_bytes) / staging_bytes_per_s;
        }
    }
    return run.hardware ? seconds + copying_seconds(run.plan, point.setting.shape, *run.hardware) : seconds;
}

double Ends::gain() const {
    return alone == nullptr ? 0 : cpu_s.value_or(0) / (alone_s + handover_s);
}

std::optional<Ends> ends_of(const Run& run, const Shape& size) {
    const std::optional<offload::Likeness> like = likeness_of_run(run.plan, size);
    if (!like) {
        return std::nullopt;
    }
    const std::vector<std::string>& devices = run.plan.devices;
    const int cpu = static_cast<int>(std::ranges::find(devices, cpu_id) - devices.begin());
    const Point* alone = fastest_alone(run, size, cpu, false);
    return Ends{*like, cpu_seconds(run, size, cpu), alone,
                alone == nullptr ? 0 : program_seconds(run, *alone)};
}

} // namespace splitpoint::exec
