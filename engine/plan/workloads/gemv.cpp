#include "engine/plan/workloads/kind.hpp"

namespace splitpoint::kinds {

WorkloadKind gemv() {
    return {.name = "gemv", .options = {}};
}

} // namespace splitpoint::kinds
