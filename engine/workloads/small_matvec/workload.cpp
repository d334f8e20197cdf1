#include "engine/workloads/registry.hpp"

namespace splitpoint::workloads {

Workload small_matvec_workload() {
    return {};
}

} // namespace splitpoint::workloads
