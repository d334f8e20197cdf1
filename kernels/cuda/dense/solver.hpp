#pragma once

#include "kernels/api/dense.hpp"
#include "kernels/cuda/dense/solver_library.hpp"

namespace splitpoint::kernels::cuda::dense {

/// The routines that are cuSOLVER's, on the current device.
class Solver {
public:
    Solver();

    std::int64_t scratch_bytes(const DenseCall& call, const DeviceOperands& operands);
    void enqueue(Queue& queue, const DenseCall& call, const DeviceOperands& operands);

private:
    static cusolverStatus_t destroy(cusolverDnHandle_t handle);
    static cusolverStatus_t destroy_params(cusolverDnParams_t params);

    /// Each returns the call's working memory, and makes the call too if there is a queue.
    template <class T>
    std::int64_t serve(Queue* queue, const DenseCall& call, const DeviceOperands& operands);
    template <class T>
    std::int64_t eliminate(Queue* queue, const DenseCall& call, const DeviceOperands& operands);
    template <class T>
    std::int64_t decompose(Queue* queue, const DenseCall& call, const DeviceOperands& operands);

    /// The same for a routine of the 64-bit interface, whose working memory starts `reserved` bytes into the
    /// scratch buffer. `ask` and `routine` both start with the `arguments`.
    std::int64_t generic(Queue* queue, const DeviceOperands& operands, std::int64_t reserved, int* status,
                         auto ask, auto routine, auto... arguments);

    Handle<cusolverDnHandle_t, destroy> handle_;
    Handle<cusolverDnParams_t, destroy_params> params_;
    cudaStream_t stream_ = nullptr;
    std::vector<std::byte> host_work_;
};

} // namespace splitpoint::kernels::cuda::dense
