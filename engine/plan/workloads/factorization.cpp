#include "engine/plan/workloads/factorization.hpp"

#include <algorithm>
#include <bit>

namespace splitpoint::kinds {
namespace {

int default_block(const Shape& shape) {
    // Sixteen columns can be divided in sixteenths. Products gain little from blocks beyond 512.
    const auto order = static_cast<std::uint64_t>(shape.m);
    const std::uint64_t least = std::bit_ceil((order + most_block_columns - 1) / most_block_columns);
    return static_cast<int>(std::max(std::clamp<std::uint64_t>(std::bit_floor(order / 16), 16, 512), least));
}

} // namespace

WorkloadKind factorization(std::string name, std::string summary,
                           Demand (*demand)(const Plan&, const Shape&)) {
    return {.name = std::move(name),
            .summary = std::move(summary),
            .size_help = "N: the rows and the columns of A",
            .example_sizes = "1024",
            .strategies = {Strategy::static_split, Strategy::cusolver, Strategy::lapack},
            .options = {"methods", "blocks", "a"},
            .methods = {{std::string(owner_panels), "panels on their owner"},
                        {std::string(cpu_panels), "panels on the CPU"},
                        {std::string(gpu_panels), "panels on the accelerator"}},
            .default_block = default_block,
            .demand = demand};
}

} // namespace splitpoint::kinds
