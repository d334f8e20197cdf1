#include "kernels/cuda/emulation/vendor.hpp"

#include "kernels/cuda/memory.hpp"
#include "kernels/cuda/queue.hpp"

namespace splitpoint::kernels::cuda::emulation {
namespace {

#define SPLITPOINT_EMULATING_CUBLAS 130100

int loaded_cublas_version() {
    int major = 0;
    int minor = 0;
    check(cublasGetProperty(MAJOR_VERSION, &major), "cublasGetProperty");
    check(cublasGetProperty(MINOR_VERSION, &minor), "cublasGetProperty");
    return major * 10000 + minor * 100;
}

} // namespace

std::string VendorEmulation::obstacle(int card) {
    if (std::min(CUBLAS_VERSION, loaded_cublas_version()) < SPLITPOINT_EMULATING_CUBLAS) {
        return "cuBLAS emulates f64 from its version 13.1 on, which came with CUDA 13.0 update 2";
    }
    return attribute_of(card, cudaDevAttrComputeCapabilityMajor) < 8
               ? "cuBLAS emulates f64 only on Ampere and later cards"
               : "";
}

std::int64_t VendorEmulation::scratch_bytes(const Gemm& call) {
    // Up to ten int8 slices of each operand, in padded blocks, and sums for each element of C.
    const std::int64_t m = call.m + 1024;
    const std::int64_t n = call.n + 1024;
    return element_parts(call.precision) * (13 * (m + n) * (call.k + 128) + 20 * m * n) +
           (std::int64_t{128} << 20);
}

VendorEmulation::VendorEmulation(const Gpu& gpu, Queue& queue) : blas_(gpu.make_blas(stream_of(queue))) {
#if CUBLAS_VERSION >= SPLITPOINT_EMULATING_CUBLAS
    check(cublasSetMathMode(blas_.get(), CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH), "cublasSetMathMode");
    // Otherwise it multiplies natively wherever it expects that to be faster.
    check(cublasSetEmulationStrategy(blas_.get(), CUBLAS_EMULATION_STRATEGY_EAGER),
          "cublasSetEmulationStrategy");
#endif
}

void VendorEmulation::enqueue(const Gemm& call, const DeviceOperands& operands) {
    const auto& scratch = static_cast<CudaBuffer&>(*operands.scratch);
    check(cublasSetWorkspace(blas_.get(), scratch.data(), scratch.bytes()), "cublasSetWorkspace");
    multiply(blas_.get(), call, operands);
}

} // namespace splitpoint::kernels::cuda::emulation
