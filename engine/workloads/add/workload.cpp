#include "engine/workloads/registry.hpp"

namespace splitpoint::workloads {

Workload add_workload() {
    return {};
}

} // namespace splitpoint::workloads
