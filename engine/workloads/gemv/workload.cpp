#include "engine/workloads/registry.hpp"

namespace splitpoint::workloads {

Workload gemv_workload() {
    return {};
}

} // namespace splitpoint::workloads
