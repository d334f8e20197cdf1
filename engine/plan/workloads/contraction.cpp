#include "engine/plan/workloads/kind.hpp"

namespace splitpoint::kinds {

WorkloadKind contraction() {
    return {.name = "contraction", .options = {"expression", "extents"}};
}

} // namespace splitpoint::kinds
