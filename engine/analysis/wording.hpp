#pragma once

#include "engine/analysis/statistics.hpp"
#include "engine/types/run.hpp"

namespace splitpoint::analysis {

/// What a sentence calls the device at this position of the run's plan: "the CPU", "the GPU" when it is the
/// only one, and otherwise its id.
std::string device_phrase(const Run& run, int device);

/// "53%", "98.4%": with a decimal where whole percents would hide a thin slice.
std::string share_text(double share);

/// "1.3x", "1.04x", "27x"
std::string factor_text(double factor);

/// "1.30x (1.26 to 1.35)", or without the brackets if there is no interval.
std::string ratio_text(const Ratio& ratio);

/// "7.52 ms"
std::string time_text(double seconds);

/// "1024" for a cube, otherwise "4096x1024x512".
std::string size_text(const Shape& shape);

/// What tells a point from the others of its size: "53%", "20% / 30% / 50%", "dynamic, 64 chunks", "plain".
std::string setting_text(const Setting& setting);

} // namespace splitpoint::analysis
