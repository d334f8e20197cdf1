#pragma once

#include "kernels/api/accelerator.hpp"
#include "kernels/cuda/slices.hpp"

namespace splitpoint::kernels::cuda {

/// A lower `priority` goes first; 0 is CUDA's default.
std::unique_ptr<Queue> create_queue(const Gpu& gpu, QueueUse use, int priority = 0);
std::unique_ptr<Event> create_event(int device, bool timed);

/// Of a queue that create_queue made. Only a compute queue has a cuBLAS handle.
cudaStream_t stream_of(Queue& queue);
cublasHandle_t blas_of(Queue& queue);

/// One call, which no watchdog cuts.
void multiply(cublasHandle_t blas, const Gemm& call, const DeviceOperands& operands);

} // namespace splitpoint::kernels::cuda
