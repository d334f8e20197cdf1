#pragma once

#include "kernels/api/dense.hpp"
#include "kernels/cuda/handles.hpp"

namespace splitpoint::kernels::cuda::dense {

/// cuSOLVER's Cholesky and LU on the current device. The library is loaded on first use, so that everything
/// else works without it.
class Solver {
public:
    /// Why cuSOLVER cannot be loaded. Empty if it can.
    static std::string obstacle();

    Solver();

    std::int64_t scratch_bytes(const DenseCall& call, std::int64_t stride);

    /// `scratch` has the size that scratch_bytes gave.
    void factor(cudaStream_t stream, const DenseCall& call, void* matrix, std::int64_t stride, int* record,
                void* scratch);

private:
    static int destroy(void* handle);

    Handle<void*, destroy> handle_;
    cudaStream_t stream_ = nullptr;
};

} // namespace splitpoint::kernels::cuda::dense
