#pragma once

#include "kernels/api/emulation.hpp"

namespace splitpoint::kernels::cpu::emulation {

struct ChosenUnits {
    bool by_onednn = false;
    IntegerUnits words;
};

/// `best` is what the CPU has: "AMX", "VNNI" or nothing. oneDNN is loaded only for one of the two.
ChosenUnits choose_units(const std::string& best);

/// For this CPU, chosen once.
const ChosenUnits& own_units();

} // namespace splitpoint::kernels::cpu::emulation
