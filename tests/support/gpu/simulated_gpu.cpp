#include "tests/support/gpu/simulated_gpu.hpp"

#include "kernels/api/dense.hpp"
#include "kernels/api/error.hpp"
#include "tests/support/gpu/kits.hpp"
#include "tests/support/gpu/memory.hpp"
#include "tests/support/gpu/queue.hpp"

namespace splitpoint::testing {
namespace {

using namespace kernels;

class SimulatedGpu final : public Accelerator {
public:
    explicit SimulatedGpu(GpuState& state) : state_(state), scheduler_(state), memory_(state, scheduler_) {}

    std::int64_t free_bytes() override { return state_.memory_bytes; }
    std::int64_t largest_buffer_bytes() override { return state_.memory_bytes; }
    std::unique_ptr<Buffer> allocate(std::int64_t bytes) override { return memory_.allocate(bytes); }

    std::int64_t scratch_bytes(const Gemm& call, const DeviceOperands& /*operands*/) override {
        return gpu::gemm_scratch_bytes(state_, call);
    }

    std::unique_ptr<PinnedMemory> allocate_pinned(std::int64_t bytes) override {
        return memory_.allocate_pinned(bytes);
    }

    std::unique_ptr<PinnedMemory> pin(std::byte* data, std::int64_t bytes) override {
        if (bytes > state_.most_registered_bytes) {
            throw kernels::DeviceError("too much to pin");
        }
        return memory_.pin(data, bytes);
    }

    bool is_pinned(const std::byte* data) override { return memory_.is_pinned(data); }

    /// A result that is written straight to the host has no download to drop.
    std::unique_ptr<Buffer> map_pinned(std::byte* data, std::int64_t bytes) override {
        return is_pinned(data) && !state_.drops_downloads ? std::make_unique<HostBuffer>(data, bytes)
                                                          : nullptr;
    }

    std::unique_ptr<Queue> make_queue(QueueUse /*use*/) override {
        return std::make_unique<gpu::LazyQueue>(state_, scheduler_);
    }

    std::unique_ptr<kernels::Event> make_event(bool /*timed*/) override {
        return std::make_unique<gpu::LazyEvent>(scheduler_);
    }

    int compute_lanes() const override { return 2; }
    bool copies_both_ways() override { return state_.copies_both_ways; }
    std::optional<SensorReading> read_sensors(Sensors /*wanted*/) override { return state_.sensors; }

    std::shared_ptr<AcceleratorProbes> make_probes() override {
        return state_.cpu_probes ? gpu::make_probe_kit(state_) : nullptr;
    }

    std::shared_ptr<AcceleratorStreaming> make_streaming() override { return gpu::make_streaming_kit(); }
    std::shared_ptr<AcceleratorDense> make_dense() override {
        return gpu::make_dense_kit(state_, scheduler_);
    }

    std::shared_ptr<AcceleratorEmulation> make_emulation() override {
        return gpu::make_emulation_kit(state_, scheduler_);
    }

private:
    GpuState& state_;
    gpu::Scheduler scheduler_;
    gpu::Memory memory_;
};

} // namespace

kernels::Device make_simulated_gpu(const std::string& id, GpuState& state) {
    return {.info = {.id = id, .link = "PCIe 5.0 x16"}, .accelerator = std::make_unique<SimulatedGpu>(state)};
}

} // namespace splitpoint::testing
