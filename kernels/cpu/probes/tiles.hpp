#pragma once

#include "kernels/api/probes.hpp"

/// The matrix units of Intel's CPUs, AMX, which Highway does not reach.
namespace splitpoint::kernels::cpu::probes {

/// Empty unless the CPU has tiles for this kernel and the system lets the process use them.
std::vector<ProbeVariant> tile_variants(ProbeKernel kernel);

void run_on_tiles(const ProbeCall& call, const std::byte* input, std::byte* output);

} // namespace splitpoint::kernels::cpu::probes
