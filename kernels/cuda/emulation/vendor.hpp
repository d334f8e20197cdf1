#pragma once

#include "kernels/api/queue.hpp"
#include "kernels/cuda/slices.hpp"

namespace splitpoint::kernels::cuda::emulation {

/// cuBLAS's own emulation of f64, at its default accuracy.
class VendorEmulation {
public:
    /// Why it cannot be had. Empty if it can.
    static std::string obstacle(int card);

    /// With less, cuBLAS would allocate in every call.
    static std::int64_t scratch_bytes(const Gemm& call);

    /// The queue's own handle stays native.
    VendorEmulation(const Gpu& gpu, Queue& queue);

    void enqueue(const Gemm& call, const DeviceOperands& operands);

private:
    Blas blas_;
};

} // namespace splitpoint::kernels::cuda::emulation
