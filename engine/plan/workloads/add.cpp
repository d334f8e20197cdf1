#include "engine/plan/workloads/kind.hpp"

namespace splitpoint::kinds {

WorkloadKind add() {
    return {.name = "add", .options = {}};
}

} // namespace splitpoint::kinds
