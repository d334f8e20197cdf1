#pragma once

#include "kernels/api/accelerator.hpp"
#include "kernels/cuda/handles.hpp"

namespace splitpoint::kernels::cuda {

/// Memory that kernels can address. It owns nothing unless it is a DeviceBuffer.
class CudaBuffer : public Buffer {
public:
    CudaBuffer(void* data, std::int64_t bytes) : data_(static_cast<std::byte*>(data)), bytes_(bytes) {}

    std::int64_t bytes() const override { return bytes_; }
    std::byte* data() const { return data_; }

private:
    std::byte* data_;
    std::int64_t bytes_;
};

inline std::byte* address(const DeviceMatrix& matrix, std::int64_t element) {
    return static_cast<CudaBuffer*>(matrix.buffer)->data() + matrix.offset * element;
}

class DeviceBuffer final : public CudaBuffer {
public:
    DeviceBuffer(void* data, std::int64_t bytes) : CudaBuffer(data, bytes), owner_(data) {}

private:
    Handle<void*, cudaFree> owner_;
};

template <auto release>
class CudaPinned final : public PinnedMemory {
public:
    explicit CudaPinned(void* data) : data_(data) {}

    std::byte* data() const override { return static_cast<std::byte*>(data_.get()); }

private:
    Handle<void*, release> data_;
};

} // namespace splitpoint::kernels::cuda
