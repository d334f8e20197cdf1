#include "engine/core/plan/workloads/factorization.hpp"

#include <algorithm>
#include <bit>

namespace splitpoint::kinds {

/// Sixteen columns can be divided in sixteenths, and products gain little from blocks beyond 512.
int usual_block(std::int64_t columns) {
    const auto order = static_cast<std::uint64_t>(columns);
    const auto wanted = std::clamp<std::uint64_t>(order / 16, 16, 512);
    const std::uint64_t grain = std::bit_floor(wanted) / 2;
    const std::uint64_t least = std::bit_ceil((order + most_block_columns - 1) / most_block_columns);
    return static_cast<int>(std::max(wanted / grain * grain, least));
}

WorkloadKind factorization(std::string name, std::string summary,
                           Demand (*demand)(const Plan&, const Shape&)) {
    return {.name = std::move(name),
            .summary = std::move(summary),
            .size_help = "N: the rows and the columns of A",
            .example_sizes = "1024",
            .overflow = Overflow::passes,
            .precisions = blas_precisions(),
            .strategies = {Strategy::static_split, Strategy::cusolver, Strategy::lapack},
            .operand_files = 1,
            .methods = {{Method::local_panels, "local panels"},
                        {.id = Method::cpu_panels, .title = "panels on the CPU", .hybrid = true},
                        {.id = Method::gpu_panels, .title = "panels on the accelerator", .hybrid = true}},
            .default_block = [](const Shape& shape) { return usual_block(shape.m); },
            .demand = demand};
}

} // namespace splitpoint::kinds
