#pragma once

#include <string>

/// What an x86 core can do by design, which no instruction tells.
namespace splitpoint::kernels::cpu::probes {

struct CoreModel {
    std::string vendor; ///< "GenuineIntel"; empty on other architectures.
    unsigned family = 0;
    unsigned model = 0;
    std::string brand;
    bool efficiency_cores = false; ///< Some or all of the cores are of Intel's small kind.
};

CoreModel this_core_model();

/// The width of a core's multiply-add units together, when fed vectors of `vector_bytes`. 0 if unknown.
int multiply_add_bytes(const CoreModel& core, int vector_bytes);

} // namespace splitpoint::kernels::cpu::probes
