#pragma once

#include "engine/core/types/run.hpp"

#include <algorithm>
#include <span>

namespace splitpoint::whatif {

/// What probes found of one device, as far as models need it. 0 where they did not.
struct Capacity {
    double gflops = 0; ///< Of its vector or scalar units.
    double one_thread_gflops = 0;
    double matrix_gflops = 0;
    double memory_bytes_per_s = 0;
    double one_thread_bytes_per_s = 0;
    double upload_bytes_per_s = 0; ///< Pinned, as the next two.
    double download_bytes_per_s = 0;
    double both_ways_bytes_per_s = 0; ///< The sum of the two directions.
    bool is_unsteady = false;         ///< In any figure of the whole device.
    double int8_gops = 0;             ///< Of its matrix units.

    [[nodiscard]] double peak_gflops() const { return std::max(gflops, matrix_gflops); }
};

Capacity capacity_of(std::span<const ProbeResult> probes, const std::string& device, Precision precision);

/// Whether the id stands for the same model of device on the same host in both runs.
bool is_same_device(const Run& one, const Run& other, const std::string& id);

} // namespace splitpoint::whatif
