#include "engine/plan/workloads/kind.hpp"

namespace splitpoint::kinds {

WorkloadKind small_chain() {
    return {.name = "small-chain", .options = {"batch", "chain_steps"}};
}

} // namespace splitpoint::kinds
