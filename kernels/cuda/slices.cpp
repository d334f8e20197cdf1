#include "kernels/cuda/slices.hpp"

#include "kernels/cuda/driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace splitpoint::kernels::cuda {
namespace {

#if CUDA_VERSION >= 12050

CUdevice driver_device(int card) {
    CUdevice device = 0;
    SPLITPOINT_DRIVER(cuDeviceGet, &device, card);
    return device;
}

/// The card's multiprocessors in the smallest equal groups that the driver makes with these flags.
std::vector<CUdevResource> groups_of(int card, unsigned flags) {
    CUdevResource whole{};
    SPLITPOINT_DRIVER(cuDeviceGetDevResource, driver_device(card), &whole, CU_DEV_RESOURCE_TYPE_SM);
    unsigned count = whole.sm.smCount;
    std::vector<CUdevResource> groups(count);
    SPLITPOINT_DRIVER(cuDevSmResourceSplitByCount, groups.data(), &count, &whole, nullptr, flags, 1U);
    groups.resize(count);
    return groups;
}

int size_of(const CUdevResource& group) {
    return static_cast<int>(group.sm.smCount);
}

bool can_form(const std::vector<CUdevResource>& groups, std::span<const int> sizes) {
    return !groups.empty() &&
           std::ranges::all_of(sizes, [&](int size) { return size % size_of(groups[0]) == 0; }) &&
           std::accumulate(sizes.begin(), sizes.end(), 0) <= std::ssize(groups) * size_of(groups[0]);
}

std::vector<int> slice_sizes(int card, int multiprocessors) {
    std::vector<int> sizes;
    int size = 0;
    for (const CUdevResource& group : groups_of(card, CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING)) {
        size += size_of(group);
        if (size < multiprocessors) {
            sizes.push_back(size);
        }
    }
    return sizes;
}

cudaStream_t stream_in(CUgreenCtx slice, int priority) {
    CUstream stream = nullptr;
    SPLITPOINT_DRIVER(cuGreenCtxStreamCreate, &stream, slice, CU_STREAM_NON_BLOCKING, priority);
    return stream;
}

std::vector<Gpu> green_contexts(int card, std::span<const int> sizes) {
    // Groups that keep neighbouring multiprocessors together are coarser, but can run every kernel.
    std::vector<CUdevResource> groups = groups_of(card, 0);
    const bool is_scattered = !can_form(groups, sizes);
    if (is_scattered) {
        groups = groups_of(card, CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING);
    }
    if (!can_form(groups, sizes)) {
        throw DeviceError(fmt::format("the driver cannot divide cuda:{} into slices of {} multiprocessors",
                                      card, fmt::join(sizes, ", ")));
    }
    const bool has_clusters = attribute_of(card, cudaDevAttrComputeCapabilityMajor) >= 9;
    std::vector<Gpu> slices;
    CUdevResource* next = groups.data();
    for (const int size : sizes) {
        const unsigned count = size / size_of(groups[0]);
        CUdevResourceDesc description = nullptr;
        SPLITPOINT_DRIVER(cuDevResourceGenerateDesc, &description, next, count);
        next += count;
        auto* const destroy = driver_function<decltype(cuGreenCtxDestroy)>("cuGreenCtxDestroy");
        CUgreenCtx context = nullptr;
        SPLITPOINT_DRIVER(cuGreenCtxCreate, &context, description, driver_device(card),
                          CU_GREEN_CTX_DEFAULT_STREAM);
        slices.push_back({card, size, {context, destroy}, is_scattered && has_clusters && count > 1});
    }
    return slices;
}

#else

[[noreturn]] void refuse_slices() {
    throw DeviceError("slices need a build with CUDA 12.5 or later");
}

std::vector<int> slice_sizes(int /*card*/, int /*multiprocessors*/) {
    refuse_slices();
}

cudaStream_t stream_in(CUgreenCtx_st* /*slice*/, int /*priority*/) {
    refuse_slices();
}

std::vector<Gpu> green_contexts(int /*card*/, std::span<const int> /*sizes*/) {
    refuse_slices();
}

#endif

} // namespace

Stream Gpu::make_stream(int priority) const {
    select(card);
    if (slice) {
        return Stream(stream_in(slice.get(), priority));
    }
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority), "cudaStreamCreate");
    return Stream(stream);
}

Blas Gpu::make_blas(cudaStream_t stream) const {
    select(card);
    cublasHandle_t created = nullptr;
    check(cublasCreate(&created), "cublasCreate");
    Blas blas(created);
    check(cublasSetStream(created, stream), "cublasSetStream");
    if (slice) {
        check(cublasSetSmCountTarget(created, multiprocessors), "cublasSetSmCountTarget");
    }
    return blas;
}

void describe_slices(int card, DeviceInfo& info) {
    try {
        info.slice_sizes = slice_sizes(card, info.compute_units);
        info.no_slices = info.slice_sizes.empty() ? "it has too few multiprocessors" : "";
    } catch (const DeviceError& error) {
        info.no_slices = error.what();
    }
}

std::vector<Gpu> make_slices(int card, std::span<const int> sizes) {
    select(card);
    return green_contexts(card, sizes);
}

} // namespace splitpoint::kernels::cuda
