#include "engine/workloads/registry.hpp"

namespace splitpoint::workloads {

Workload lu_workload() {
    return {};
}

} // namespace splitpoint::workloads
