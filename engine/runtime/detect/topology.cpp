#include "engine/runtime/detect/topology.hpp"

#include "kernels/loader/scoped_environment.hpp"

#include <hwloc.h>

#include <algorithm>
#include <charconv>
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

/// Some virtual machines show no cores; each CPU then counts as one.
std::vector<hwloc_obj_t> core_objects(hwloc_topology_t topology) {
    std::vector<hwloc_obj_t> cores;
    for (hwloc_obj_t cpu = nullptr; (cpu = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, cpu));) {
        hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_CORE, cpu);
        if (cores.empty() || core != cores.back()) {
            cores.push_back(core != nullptr ? core : cpu);
        }
    }
    return cores;
}

/// By rising level.
std::vector<hwloc_obj_t> data_caches_of(hwloc_obj_t core) {
    std::vector<hwloc_obj_t> caches;
    for (hwloc_obj_t part = core->parent; part != nullptr; part = part->parent) {
        if (hwloc_obj_type_is_dcache(part->type) != 0) {
            caches.push_back(part);
        }
    }
    return caches;
}

SpeedSigns signs_of(hwloc_topology_t topology, hwloc_obj_t core) {
    SpeedSigns signs;
    if (hwloc_obj_t l1 = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_L1CACHE, core)) {
        signs.l1_bytes = static_cast<double>(l1->attr->cache.size);
    }
    const int kind = hwloc_cpukinds_get_by_cpuset(topology, core->cpuset, 0);
    if (kind < 0) {
        return signs; // The system says nothing of this core.
    }
    unsigned count = 0;
    hwloc_info_s* infos = nullptr;
    check_hwloc(hwloc_cpukinds_get_info(topology, kind, nullptr, nullptr, &count, &infos, 0));
    for (const hwloc_info_s& info : std::span(infos, count)) {
        const std::string_view name = info.name;
        const std::string_view value = info.value;
        if (name == "CoreType") {
            signs.type = value;
        } else if (name == "LinuxCapacity") {
            std::from_chars(value.begin(), value.end(), signs.capacity);
        } else if (name == "FrequencyMaxMHz") {
            std::from_chars(value.begin(), value.end(), signs.top_mhz);
        }
    }
    return signs;
}

/// The kinds of the cores behind each cache, one entry for each core.
using Sharers = std::map<hwloc_obj_t, std::vector<int>>;

CoreCache described(hwloc_obj_t cache, const Sharers& sharers) {
    return {static_cast<int>(cache->attr->cache.depth), static_cast<std::int64_t>(cache->attr->cache.size),
            static_cast<int>(sharers.at(cache).size())};
}

/// An entry for each size of a level, and for each kind of core that has such caches to itself.
std::vector<Cache> summary_of(const Sharers& sharers, bool has_small_cores) {
    std::map<std::tuple<int, std::string, std::int64_t>, int> counts;
    for (const auto& [object, kinds] : sharers) {
        const auto fast = std::ranges::count(kinds, 0);
        const bool only_fast = has_small_cores && fast == std::ssize(kinds);
        const CoreCache cache = described(object, sharers);
        ++counts[{cache.level, only_fast ? "fast" : fast == 0 ? "small" : "", cache.bytes}];
    }
    std::vector<Cache> caches;
    for (const auto& [key, count] : counts) {
        const auto& [level, cores, bytes] = key;
        caches.push_back({level == 1 ? "L1d" : "L" + std::to_string(level), bytes, count, cores});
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

Topology read_topology(hwloc_topology_t hwloc) {
    const std::vector<hwloc_obj_t> cores = core_objects(hwloc);
    std::vector<SpeedSigns> signs(cores.size());
    std::ranges::transform(cores, signs.begin(), [&](hwloc_obj_t core) { return signs_of(hwloc, core); });
    const std::vector<int> kinds = kinds_of(signs);
    Sharers sharers;
    for (std::size_t core = 0; core < cores.size(); ++core) {
        for (hwloc_obj_t cache : data_caches_of(cores[core])) {
            sharers[cache].push_back(kinds[core]);
        }
    }
    Topology topology{.model = model_of(hwloc),
                      .caches = summary_of(sharers, std::ranges::count(kinds, 0) < std::ssize(kinds)),
                      .numa_nodes = std::max(1, hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_NUMANODE))};
    for (std::size_t core = 0; core < cores.size(); ++core) {
        CoreFacts& facts = topology.cores.emplace_back(CoreFacts{.kind = kinds[core]});
        for (int cpu = -1; (cpu = hwloc_bitmap_next(cores[core]->cpuset, cpu)) >= 0;) {
            facts.cpus.push_back(cpu);
        }
        for (hwloc_obj_t cache : data_caches_of(cores[core])) {
            facts.caches.push_back(described(cache, sharers));
        }
    }
    return topology;
}

} // namespace

const Topology& machine_topology(Process process) {
    // Never destroyed, as the exit handlers of a user's program may still call the engine.
    static const Topology& topology = *new Topology(read_topology(load_hwloc(process).get()));
    return topology;
}

} // namespace splitpoint
