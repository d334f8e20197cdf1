#pragma once

#include "kernels/api/probes.hpp"

/// The probes that use SIMD, in the widest instruction set that this CPU has.
namespace splitpoint::kernels::cpu::probes {

struct VectorUnit {
    const char* name;
    std::int64_t vector_bytes;
    std::int64_t state_bytes; ///< What an arithmetic kernel keeps in registers.
};

VectorUnit vector_unit(std::int64_t element_bytes);

/// The four arithmetic kernels, `read` and `copy`.
void run_on_vectors(const ProbeCall& call, const std::byte* input, std::byte* output);

} // namespace splitpoint::kernels::cpu::probes
