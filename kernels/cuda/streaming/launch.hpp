#pragma once

#include "kernels/api/streaming.hpp"

#include <cuda_runtime_api.h>

namespace splitpoint::kernels::cuda::streaming {

/// How the kernel for small matrices goes through their vectors.
struct MatvecTiling {
    int teams = 0;  ///< In a block. A team has a thread for each row, and takes one vector at a time.
    int tile = 0;   ///< Vectors in shared memory, while as many more are on their way. A multiple of `teams`.
    int run = 0;    ///< Vectors for a block. A multiple of `tile`.
    int blocks = 0; ///< runs_of the call.
};

struct SteppingLayout {
    int warps = 1;         ///< In a block.
    bool shuffles = false; ///< The threads of a matrix exchange its vector by shuffles, not by shared memory.
};

/// The operands are device addresses.
cudaError_t launch_add(const StreamCall& call, const StreamOperands& operands, cudaStream_t stream);
cudaError_t launch_matvec(const StreamCall& call, const StreamOperands& operands, const MatvecTiling& tiling,
                          cudaStream_t stream);
cudaError_t launch_stepping(const StreamCall& call, const StreamOperands& operands,
                            const SteppingLayout& layout, cudaStream_t stream);
cudaError_t launch_squaring(const StreamCall& call, const StreamOperands& operands, cudaStream_t stream);

} // namespace splitpoint::kernels::cuda::streaming
