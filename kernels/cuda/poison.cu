#include "kernels/cuda/poison.hpp"

namespace splitpoint::kernels::cuda {
namespace {

__global__ void poison(std::uint16_t* words, std::int64_t count) {
    const std::int64_t threads = std::int64_t{gridDim.x} * blockDim.x;
    for (std::int64_t index = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; index < count;
         index += threads) {
        words[index] = 0xFFFF;
    }
}

} // namespace

cudaError_t launch_poison(std::uint16_t* words, std::int64_t count, cudaStream_t stream) {
    void* arguments[] = {&words, &count};
    return cudaLaunchKernel(poison, dim3(2048), dim3(256), arguments, 0, stream);
}

} // namespace splitpoint::kernels::cuda
