#include "kernels/cuda/emulation/products.hpp"

#include "kernels/cuda/driver.hpp"
#include "kernels/cuda/queue.hpp"

#if defined(SPLITPOINT_HOPPER_KERNELS) && CUDA_VERSION >= 12050
#define SPLITPOINT_HOPPER_PRODUCTS
#include "kernels/cuda/emulation/hopper.hpp"
#endif

#include <array>

namespace splitpoint::kernels::cuda::emulation {

namespace {

#ifdef SPLITPOINT_HOPPER_PRODUCTS
bool suits_hopper_kernel(const Gpu& gpu, const Products& products) {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "cudaDriverGetVersion");
    return products.basis != nullptr && std::min(products.rows, products.columns) > box_side &&
           driver >= driver_interface && attribute_of(gpu.card, cudaDevAttrComputeCapabilityMajor) == 9;
}

CUtensorMap map_of(const Products& products, const std::int8_t* planes, std::int64_t lines,
                   std::int64_t plane_bytes) {
    const std::array extents{narrow<cuuint64_t>(products.depth), narrow<cuuint64_t>(lines),
                             narrow<cuuint64_t>(products.count)};
    const std::array strides{narrow<cuuint64_t>(products.depth), narrow<cuuint64_t>(plane_bytes)};
    const std::array box{box_side, box_side, 1U};
    const std::array steps{1U, 1U, 1U};
    CUtensorMap map{};
    SPLITPOINT_DRIVER(cuTensorMapEncodeTiled, &map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 3U,
                      const_cast<std::int8_t*>(planes), extents.data(), strides.data(), box.data(),
                      steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                      CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return map;
}

#endif

/// A small plane cannot fill the card alone. In a batch of large ones, cuBLAS is a fifth slower than on each.
constexpr std::int64_t most_batched_elements = 1 << 20;

void multiply_by_cublas(Queue& queue, const Products& products) {
    const std::int32_t one = 1;
    const std::int32_t zero = 0;
    const auto rows = narrow<int>(products.rows);
    const auto columns = narrow<int>(products.columns);
    const auto depth = narrow<int>(products.depth);
    const std::int64_t elements = products.rows * products.columns;
    // cuBLAS is column-major, where the same memory holds the transposes: C' = B A'.
    if (elements <= most_batched_elements) {
        check(cublasGemmStridedBatchedEx(blas_of(queue), CUBLAS_OP_T, CUBLAS_OP_N, columns, rows, depth, &one,
                                         products.b, CUDA_R_8I, depth, products.b_plane_bytes, products.a,
                                         CUDA_R_8I, depth, products.a_plane_bytes, &zero, products.c,
                                         CUDA_R_32I, columns, elements, products.count, CUBLAS_COMPUTE_32I,
                                         CUBLAS_GEMM_DEFAULT),
              "cublasGemmStridedBatchedEx");
        return;
    }
    for (int plane = 0; plane < products.count; ++plane) {
        check(cublasGemmEx(blas_of(queue), CUBLAS_OP_T, CUBLAS_OP_N, columns, rows, depth, &one,
                           products.b + plane * products.b_plane_bytes, CUDA_R_8I, depth,
                           products.a + plane * products.a_plane_bytes, CUDA_R_8I, depth, &zero,
                           products.c + plane * elements, CUDA_R_32I, columns, CUBLAS_COMPUTE_32I,
                           CUBLAS_GEMM_DEFAULT),
              "cublasGemmEx");
    }
}

} // namespace

Sums multiply_planes([[maybe_unused]] const Gpu& gpu, Queue& queue, const Products& products) {
#ifdef SPLITPOINT_HOPPER_PRODUCTS
    if (suits_hopper_kernel(gpu, products)) {
        check(launch_remainders(map_of(products, products.a, products.rows, products.a_plane_bytes),
                                map_of(products, products.b, products.columns, products.b_plane_bytes),
                                products, gpu.multiprocessors, stream_of(queue)),
              "launching int8 products");
        return Sums::remainders;
    }
#endif
    multiply_by_cublas(queue, products);
    return Sums::words;
}

} // namespace splitpoint::kernels::cuda::emulation
