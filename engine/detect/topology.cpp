#include "engine/detect/topology.hpp"

#include "kernels/loader/scoped_environment.hpp"

#include <hwloc.h>

#include <algorithm>
#include <memory>
#include <system_error>

namespace splitpoint {
namespace {

using HwlocTopology = std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)>;

void check_hwloc(int status) {
    if (status != 0) {
        throw std::system_error(errno, std::generic_category(), "hwloc cannot read the CPU's topology");
    }
}

HwlocTopology load_hwloc(Process process) {
    kernels::ScopedEnvironment environment;
    if (process == Process::ours) {
        // The plug-ins find I/O devices, and load X11, OpenCL and GPU drivers to do so.
        environment.set("HWLOC_PLUGINS_PATH", "");
        environment.set("HWLOC_HIDE_ERRORS", "2");
    }
    hwloc_topology_t raw = nullptr;
    check_hwloc(hwloc_topology_init(&raw));
    HwlocTopology topology(raw, hwloc_topology_destroy);
    check_hwloc(hwloc_topology_set_flags(raw, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED));
    check_hwloc(hwloc_topology_load(raw));
    return topology;
}

std::vector<Core> cores_of(hwloc_topology_t topology) {
    std::vector<Core> cores;
    hwloc_obj_t previous = nullptr;
    for (hwloc_obj_t cpu = nullptr; (cpu = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, cpu));) {
        // Some virtual machines show no cores; each CPU then counts as one.
        hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_CORE, cpu);
        if (core == nullptr || core != previous) {
            cores.emplace_back();
        }
        cores.back().push_back(static_cast<int>(cpu->os_index));
        previous = core;
    }
    return cores;
}

/// A CPU with two kinds of core gets an entry for each size of a level.
std::vector<Cache> caches_of(hwloc_topology_t topology) {
    std::vector<Cache> caches;
    for (const auto& [type, name] : {std::pair{HWLOC_OBJ_L1CACHE, "L1d"},
                                     {HWLOC_OBJ_L2CACHE, "L2"},
                                     {HWLOC_OBJ_L3CACHE, "L3"},
                                     {HWLOC_OBJ_L4CACHE, "L4"}}) {
        std::map<std::int64_t, int> counts;
        for (hwloc_obj_t cache = nullptr; (cache = hwloc_get_next_obj_by_type(topology, type, cache));) {
            ++counts[static_cast<std::int64_t>(cache->attr->cache.size)];
        }
        for (const auto& [bytes, count] : counts) {
            caches.push_back({name, bytes, count});
        }
    }
    return caches;
}

std::string model_of(hwloc_topology_t topology) {
    for (hwloc_obj_t part = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); part; part = part->parent) {
        if (const char* model = hwloc_obj_get_info_by_name(part, "CPUModel")) {
            const std::string text = model;
            return text.substr(0, text.find_last_not_of(' ') + 1);
        }
    }
    return {};
}

} // namespace

const Topology& machine_topology(Process process) {
    static const Topology topology = [process] {
        const HwlocTopology hwloc = load_hwloc(process);
        return Topology{model_of(hwloc.get()), cores_of(hwloc.get()), caches_of(hwloc.get()),
                        std::max(1, hwloc_get_nbobjs_by_type(hwloc.get(), HWLOC_OBJ_NUMANODE))};
    }();
    return topology;
}

} // namespace splitpoint
