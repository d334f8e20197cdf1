#include "kernels/api/backend.hpp"

#include "kernels/api/slices.hpp"
#include "kernels/cuda/cublasxt.hpp"
#include "kernels/cuda/dense/kit.hpp"
#include "kernels/cuda/describe.hpp"
#include "kernels/cuda/emulation/kit.hpp"
#include "kernels/cuda/memory.hpp"
#include "kernels/cuda/nvml.hpp"
#include "kernels/cuda/probes/kit.hpp"
#include "kernels/cuda/queue.hpp"
#include "kernels/cuda/streaming/kit.hpp"

namespace splitpoint::kernels::cuda {
namespace {

class CudaAccelerator final : public Accelerator {
public:
    /// `sharers` slices divide the card's free memory.
    CudaAccelerator(Gpu gpu, const DeviceInfo& card, int sharers)
        : gpu_(std::move(gpu)), sharers_(sharers), management_(card.pci_address) {
        select(gpu_.card);
    }

    std::int64_t free_bytes() override {
        select(gpu_.card);
        std::size_t free = 0;
        std::size_t total = 0;
        check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
        return static_cast<std::int64_t>(free) / sharers_;
    }

    std::int64_t largest_buffer_bytes() override { return free_bytes(); }

    std::unique_ptr<Buffer> allocate(std::int64_t bytes) override {
        select(gpu_.card);
        void* data = nullptr;
        check(cudaMalloc(&data, bytes), "cudaMalloc");
        return std::make_unique<DeviceBuffer>(data, bytes);
    }

    std::int64_t scratch_bytes(const Gemm& /*call*/, const DeviceOperands& /*operands*/) override {
        return 0;
    }

    std::unique_ptr<PinnedMemory> allocate_pinned(std::int64_t bytes) override {
        select(gpu_.card);
        void* data = nullptr;
        check(cudaHostAlloc(&data, bytes, cudaHostAllocPortable), "cudaHostAlloc");
        return std::make_unique<CudaPinned<cudaFreeHost>>(data);
    }

    std::unique_ptr<PinnedMemory> pin(std::byte* data, std::int64_t bytes) override {
        select(gpu_.card);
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

    std::unique_ptr<Queue> make_queue(QueueUse use) override { return create_queue(gpu_, use); }
    std::unique_ptr<Event> make_event(bool timed) override { return create_event(gpu_.card, timed); }

    /// A second stream fills the multiprocessors that the last wave of a thin product leaves idle.
    int compute_lanes() const override { return 2; }

    bool copies_both_ways() override { return attribute_of(gpu_.card, cudaDevAttrAsyncEngineCount) >= 2; }

    /// cuBLASXt makes streams of its own, which would use the whole card.
    std::unique_ptr<VendorOffload> make_vendor_offload() override {
        return gpu_.slice ? nullptr : create_cublasxt(gpu_.card);
    }

    std::optional<SensorReading> read_sensors(Sensors wanted) override { return management_.read(wanted); }

    std::shared_ptr<AcceleratorProbes> make_probes() override { return probes::make_kit(gpu_); }
    std::shared_ptr<AcceleratorStreaming> make_streaming() override { return streaming::make_kit(gpu_); }
    std::shared_ptr<AcceleratorDense> make_dense() override { return dense::make_kit(gpu_); }
    std::shared_ptr<AcceleratorEmulation> make_emulation() override { return emulation::make_kit(gpu_); }

private:
    cudaPointerAttributes attributes(const std::byte* data) const {
        select(gpu_.card);
        cudaPointerAttributes found{};
        check(cudaPointerGetAttributes(&found, data), "cudaPointerGetAttributes");
        return found;
    }

    Gpu gpu_;
    int sharers_;
    NvmlDevice management_;
};

class CudaBackend final : public Backend {
public:
    std::vector<DeviceInfo> devices() override {
        if (devices_.empty()) {
            devices_ = describe_devices();
            for (int card = 0; card < std::ssize(devices_); ++card) {
                describe_slices(card, devices_[card]);
            }
        }
        return devices_;
    }

    Device open(std::size_t index) override {
        const DeviceInfo info = devices().at(index);
        const Gpu card{static_cast<int>(index), info.compute_units};
        return {.info = info, .accelerator = std::make_unique<CudaAccelerator>(card, info, 1)};
    }

    std::vector<Device> open_slices(std::size_t index, std::span<const int> sizes) override {
        const DeviceInfo card = devices().at(index);
        std::vector<Device> slices;
        for (Gpu& slice : make_slices(static_cast<int>(index), sizes)) {
            DeviceInfo info = slice_of(card, slice.multiprocessors);
            if (slice.breaks_clusters) {
                for (const Precision precision : {Precision::tf32, Precision::f16, Precision::bf16}) {
                    info.unsupported[precision] = "cuBLAS's kernels need neighbouring multiprocessors; make "
                                                  "every slice a multiple of 8, and leave some over";
                }
            }
            slices.push_back({.info = info,
                              .accelerator = std::make_unique<CudaAccelerator>(
                                  std::move(slice), card, static_cast<int>(sizes.size()))});
        }
        return slices;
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
