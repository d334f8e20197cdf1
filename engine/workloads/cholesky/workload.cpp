#include "engine/workloads/registry.hpp"

namespace splitpoint::workloads {

Workload cholesky_workload() {
    return {};
}

} // namespace splitpoint::workloads
