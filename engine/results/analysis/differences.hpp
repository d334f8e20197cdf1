#pragma once

#include "engine/core/types/run.hpp"

namespace splitpoint::analysis {

/// The warning on an imported table that names no precision, whose plan therefore holds a guess.
inline constexpr const char* unknown_precision_code = "unknown-precision";

/// Only a run that emulates adds the CPU's int8 units to its kernel, after these words.
inline constexpr std::string_view int8_units_lead = ", int8 on ";

/// Whether the run is someone's table, whose plan says little of how it was measured.
bool is_table(const Run& run);

/// Such runs were meant to differ in their settings.
bool are_of_one_grid(const Run& one, const Run& other);

struct Difference {
    std::string what; ///< "BLAS kernel", "cuda:0 driver", "precision"
    std::string before;
    std::string after;

    bool operator==(const Difference&) const = default;
};

/// What could change a time on these devices: the CPU, and each device's model, driver and library. The
/// host's name, and devices that are not listed, do not count. No devices means all of them.
std::vector<Difference> hardware_differences(const Hardware& before, const Hardware& after,
                                             const std::vector<std::string>& devices = {});

/// The hardware that the runs used, their settings, hosts and versions.
std::vector<Difference> run_differences(const Run& before, const Run& after);

} // namespace splitpoint::analysis
