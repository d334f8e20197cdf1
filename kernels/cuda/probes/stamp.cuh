#pragma once

#include "kernels/cuda/probes/kernels.hpp"

namespace splitpoint::kernels::cuda::probes {

/// Two of these give the clock that a kernel really ran at.
__device__ inline void stamp(const Arguments& arguments, int which) {
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        Stamp now;
        asm volatile("mov.u64 %0, %%clock64;" : "=l"(now.cycles)::"memory");
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now.ns)::"memory");
        arguments.stamps[which] = now;
    }
    __syncwarp();
}

using Kernel = void (*)(Arguments);

inline const void* address_of(Kernel kernel) {
    return reinterpret_cast<const void*>(kernel);
}

} // namespace splitpoint::kernels::cuda::probes
