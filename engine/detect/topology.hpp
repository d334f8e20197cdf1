#pragma once

#include "engine/detect/cores.hpp"
#include "engine/types/hardware.hpp"

namespace splitpoint {

/// The whole machine, whatever part of it this process may use.
struct Topology {
    std::string model;
    std::vector<Core> cores;
    std::vector<Cache> caches;
    int numa_nodes = 0;
};

/// Read once, through hwloc.
const Topology& machine_topology();

} // namespace splitpoint
