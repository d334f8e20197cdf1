#pragma once

#include "engine/results/analysis/trends.hpp"
#include "engine/results/analysis/verdict.hpp"

/// Whether emulation pays: each method at its own best share.
namespace splitpoint::analysis {

/// The best native time of a size over the best emulated one. Absent unless both have a time.
std::optional<Ratio> emulation_gain(const Run& run, const Shape& shape);

/// From which size emulation beats native arithmetic. Absent unless both have a time at two sizes or more.
std::optional<Crossover> emulation_crossover(const Run& run);

} // namespace splitpoint::analysis
