#include "engine/workloads/registry.hpp"

namespace splitpoint::workloads {

Workload contraction_workload() {
    return {};
}

} // namespace splitpoint::workloads
