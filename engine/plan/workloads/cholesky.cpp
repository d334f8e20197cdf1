#include "engine/plan/workloads/kind.hpp"

namespace splitpoint::kinds {

WorkloadKind cholesky() {
    return {.name = "cholesky", .options = {}};
}

} // namespace splitpoint::kinds
