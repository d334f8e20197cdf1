#pragma once

#include "kernels/api/queue.hpp"

#include <memory>
#include <optional>

namespace splitpoint::kernels {

class AcceleratorDense;
class AcceleratorEmulation;
class AcceleratorProbes;
class AcceleratorStreaming;

/// Page-locked host memory: an allocation, or a registration of memory that someone else owns.
class PinnedMemory {
public:
    virtual ~PinnedMemory() = default;
    virtual std::byte* data() const = 0;
};

/// The vendor's own library for multiplying matrices in host memory, kept as a baseline.
class VendorOffload {
public:
    virtual ~VendorOffload() = default;
    virtual bool supports(Precision precision) const = 0;
    virtual void gemm(const Gemm& call, const HostOperands& operands, int tile) = 0;
};

/// The energy counter is read apart, as it is read often.
enum class Sensors { state, energy };

struct SensorReading {
    std::optional<double> clock_mhz;
    std::optional<double> power_w;
    std::optional<double> energy_j; ///< A counter: only differences mean something.
    bool throttled = false;         ///< Slowed by its power or temperature limit.
    int other_processes = 0;
};

enum class QueueUse { copy, compute };

/// A device with memory and queues of its own. Every member throws DeviceError on failure.
class Accelerator {
public:
    virtual ~Accelerator() = default;

    virtual std::int64_t free_bytes() = 0;
    virtual std::int64_t largest_buffer_bytes() = 0;
    virtual std::unique_ptr<Buffer> allocate(std::int64_t bytes) = 0;

    /// Working memory that Queue::gemm needs for this call. Only offsets and strides of `operands` are read.
    virtual std::int64_t scratch_bytes(const Gemm& call, const DeviceOperands& operands) = 0;

    virtual std::unique_ptr<PinnedMemory> allocate_pinned(std::int64_t bytes) = 0;

    /// Pins existing memory while the result lives. Null where the back end has no way to.
    virtual std::unique_ptr<PinnedMemory> pin(std::byte* /*data*/, std::int64_t /*bytes*/) { return nullptr; }

    /// Whether this device copies from `data` at full speed, as it does from its own pinned memory.
    virtual bool is_pinned(const std::byte* data) = 0;

    /// Pinned host memory as a buffer that `gemm` may write to. Null where the device cannot address it.
    virtual std::unique_ptr<Buffer> map_pinned(std::byte* /*data*/, std::int64_t /*bytes*/) {
        return nullptr;
    }

    virtual std::unique_ptr<Queue> make_queue(QueueUse use) = 0;
    virtual std::unique_ptr<Event> make_event(bool timed) = 0;

    /// How many compute queues are worth running side by side.
    virtual int compute_lanes() const { return 1; }

    /// False if one copy engine serves uploads and downloads in turn.
    virtual bool copies_both_ways() { return true; }

    /// Null where the vendor has none.
    virtual std::unique_ptr<VendorOffload> make_vendor_offload() { return nullptr; }

    virtual std::optional<SensorReading> read_sensors(Sensors /*wanted*/) { return std::nullopt; }

    /// Kernels beyond GEMM, each kit with a header of its own. Null where the back end lacks the kit. A kit
    /// must not outlive its device.
    virtual std::shared_ptr<AcceleratorProbes> make_probes() { return nullptr; }
    virtual std::shared_ptr<AcceleratorStreaming> make_streaming() { return nullptr; }
    virtual std::shared_ptr<AcceleratorDense> make_dense() { return nullptr; }
    virtual std::shared_ptr<AcceleratorEmulation> make_emulation() { return nullptr; }
};

} // namespace splitpoint::kernels
