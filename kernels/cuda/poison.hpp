#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace splitpoint::kernels::cuda {

/// Sets every bit of `count` 16-bit words. As the first code that a run puts on a GPU, it also shows at once
/// whether this build has code for that GPU.
cudaError_t launch_poison(std::uint16_t* words, std::int64_t count, cudaStream_t stream);

} // namespace splitpoint::kernels::cuda
