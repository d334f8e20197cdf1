#include "engine/library/inspector.hpp"

#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/library/guest.hpp"
#include "engine/ops/workload.hpp"
#include "kernels/api/error.hpp"

#include <fmt/core.h>

namespace splitpoint::offload {
namespace {

/// Several blocks, of which the last is not whole.
constexpr std::int64_t inspected_order = 56;

std::vector<std::string> workloads_of(Operation operation) {
    using enum Operation;
    switch (operation) {
    case syrk:
        return {"syrk"};
    case trsm:
    case getrs:
    case getri:
    case potrs:
        return {"trsm"};
    case potri:
        return {"trsm", "syrk"};
    case getrf:
    case gesv:
        return {"solve"};
    case potrf:
    case posv:
        return {"cholesky"};
    case geqrf:
    case orgqr:
        return {"qr"};
    case eigh:
        return {"eigh"};
    case svd:
        return {"svd"};
    case none:
    case gemm:
    case symm:
    case trmm:
        break;
    }
    return {};
}

void try_workload(execute::Unit& unit, const std::string& workload, Precision precision) {
    const KeptSignalHandlers handlers;
    const Plan plan = fitted({.workload = workload,
                              .precision = precision,
                              .sizes = {{inspected_order, inspected_order, inspected_order}},
                              .memory = MemoryMode::pageable});
    Setting setting = variants_for(plan, plan.sizes.front()).front();
    setting.shares.assign(unit.machine.size(), 0);
    setting.shares[unit.index] = 1;
    const auto problem = ops::workload_named(workload).make_problem(plan, plan.sizes.front(), unit.machine);
    problem->prepare(setting)->execute(execute::Purpose::check);
    if (const auto fault = problem->verify().fault) {
        throw kernels::DeviceError(fmt::format("{} computes {} wrongly: {}", unit.info.id, workload, *fault));
    }
}

} // namespace

void Inspector::inspect(execute::Unit& unit, Operation operation, Precision precision) {
    for (const std::string& workload : workloads_of(operation)) {
        const auto [entry, is_new] = obstacles_.try_emplace({unit.index, workload, precision});
        try {
            if (is_new) {
                try_workload(unit, workload, precision);
            }
        } catch (const Unsuitable& lack) {
            entry->second = lack.what();
        }
        if (!entry->second.empty()) {
            throw Unsuitable(entry->second);
        }
    }
}

} // namespace splitpoint::offload
