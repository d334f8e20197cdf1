#include "engine/workloads/registry.hpp"

namespace splitpoint::workloads {

Workload small_chain_workload() {
    return {};
}

} // namespace splitpoint::workloads
