#include "engine/plan/workloads/kind.hpp"

namespace splitpoint::kinds {

WorkloadKind small_matvec() {
    return {.name = "small-matvec", .options = {"batch", "vectors"}};
}

} // namespace splitpoint::kinds
