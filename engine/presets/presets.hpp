#pragma once

#include "engine/types/hardware.hpp"

#include <string_view>

namespace splitpoint {

/// A plan that ships with the product, from resources/presets. It names no devices.
struct Preset {
    std::string id; ///< `first-look`
    std::string title;
    std::string description;
    Plan plan;
};

/// All of them, in the order for a menu, fitted to the machine: where the default devices are only the CPU's
/// own cores, sizes are smaller, and without a CUDA device there is no `cublasxt`. The first is for a first
/// launch, and draws its curves within about half a minute.
std::vector<Preset> presets(const Hardware& hardware);

/// Throws InputError, with the known ids.
Preset find_preset(std::string_view id, const Hardware& hardware);

} // namespace splitpoint
