#include "engine/plan/workloads/kind.hpp"

namespace splitpoint::kinds {

WorkloadKind lu() {
    return {.name = "lu", .options = {}};
}

} // namespace splitpoint::kinds
