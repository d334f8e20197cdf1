#include "kernels/api/backend.hpp"

#include "kernels/cuda/cublasxt.hpp"
#include "kernels/cuda/dense/kit.hpp"
#include "kernels/cuda/describe.hpp"
#include "kernels/cuda/memory.hpp"
#include "kernels/cuda/nvml.hpp"
#include "kernels/cuda/probes/kit.hpp"
#include "kernels/cuda/queue.hpp"
#include "kernels/cuda/streaming/kit.hpp"

namespace splitpoint::kernels::cuda {
namespace {

class CudaAccelerator final : public Accelerator {
public:
    CudaAccelerator(int device, const DeviceInfo& info) : device_(device), management_(info.pci_address) {
        select(device);
    }

    std::int64_t free_bytes() override {
        select(device_);
        std::size_t free = 0;
        std::size_t total = 0;
        check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
        return static_cast<std::int64_t>(free);
    }

    std::int64_t largest_buffer_bytes() override { return free_bytes(); }

    std::unique_ptr<Buffer> allocate(std::int64_t bytes) override {
        select(device_);
        void* data = nullptr;
        check(cudaMalloc(&data, bytes), "cudaMalloc");
        return std::make_unique<DeviceBuffer>(data, bytes);
    }

    std::int64_t scratch_bytes(const Gemm& /*call*/, const DeviceOperands& /*operands*/) override {
        return 0;
    }

    std::unique_ptr<PinnedMemory> allocate_pinned(std::int64_t bytes) override {
        select(device_);
        void* data = nullptr;
        check(cudaHostAlloc(&data, bytes, cudaHostAllocPortable), "cudaHostAlloc");
        return std::make_unique<CudaPinned<cudaFreeHost>>(data);
    }

    std::unique_ptr<PinnedMemory> pin(std::byte* data, std::int64_t bytes) override {
        select(device_);
        check(cudaHostRegister(data, bytes, cudaHostRegisterPortable), "cudaHostRegister");
        return std::make_unique<CudaPinned<cudaHostUnregister>>(data);
    }

    bool is_pinned(const std::byte* data) override { return attributes(data).type == cudaMemoryTypeHost; }

    std::unique_ptr<Buffer> map_pinned(std::byte* data, std::int64_t bytes) override {
        const cudaPointerAttributes found = attributes(data);
        if (found.type != cudaMemoryTypeHost || found.devicePointer == nullptr) {
            return nullptr;
        }
        return std::make_unique<CudaBuffer>(found.devicePointer, bytes);
    }

    std::unique_ptr<Queue> make_queue(QueueUse use) override { return create_queue(device_, use); }
    std::unique_ptr<Event> make_event(bool timed) override { return create_event(device_, timed); }

    /// A second stream fills the multiprocessors that the last wave of a thin product leaves idle.
    int compute_lanes() const override { return 2; }

    std::unique_ptr<VendorOffload> make_vendor_offload() override { return create_cublasxt(device_); }
    std::optional<SensorReading> read_sensors(Sensors wanted) override { return management_.read(wanted); }

    std::shared_ptr<AcceleratorProbes> make_probes() override { return probes::make_kit(device_); }
    std::shared_ptr<AcceleratorStreaming> make_streaming() override { return streaming::make_kit(device_); }
    std::shared_ptr<AcceleratorDense> make_dense() override { return dense::make_kit(device_); }

private:
    cudaPointerAttributes attributes(const std::byte* data) const {
        select(device_);
        cudaPointerAttributes found{};
        check(cudaPointerGetAttributes(&found, data), "cudaPointerGetAttributes");
        return found;
    }

    int device_;
    NvmlDevice management_;
};

class CudaBackend final : public Backend {
public:
    std::vector<DeviceInfo> devices() override {
        if (devices_.empty()) {
            devices_ = describe_devices();
        }
        return devices_;
    }

    Device open(std::size_t index) override {
        const DeviceInfo info = devices().at(index);
        return {.info = info,
                .accelerator = std::make_unique<CudaAccelerator>(static_cast<int>(index), info)};
    }

private:
    std::vector<DeviceInfo> devices_;
};

Backend& instance() {
    static CudaBackend backend;
    return backend;
}

} // namespace
} // namespace splitpoint::kernels::cuda

extern "C" const splitpoint::kernels::BackendEntry splitpoint_backend{
    splitpoint::kernels::backend_interface_version, splitpoint::kernels::cuda::instance};
