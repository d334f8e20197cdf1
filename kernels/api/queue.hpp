#pragma once

#include "kernels/api/gemm.hpp"

namespace splitpoint::kernels {

/// Device memory.
class Buffer {
public:
    virtual ~Buffer() = default;
    virtual std::int64_t bytes() const = 0;
};

/// Offset and stride count elements.
struct DeviceMatrix {
    Buffer* buffer = nullptr;
    std::int64_t offset = 0;
    std::int64_t stride = 0;
};

struct DeviceOperands {
    DeviceMatrix a;
    DeviceMatrix b;
    DeviceMatrix c;
    Buffer* scratch = nullptr; ///< At least Accelerator::scratch_bytes; null when that is 0.
};

/// A block of stored rows and columns that moves between the host and a device.
struct Copy {
    HostMatrix host;
    DeviceMatrix device;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t element_bytes = 0;
};

/// A place in a queue. It can be recorded again once nothing waits for it.
class Event {
public:
    virtual ~Event() = default;

    /// Both throw if the work before the event failed.
    virtual bool done() = 0;
    virtual void wait() = 0;

    /// By the device's clock. Both events are done, and were made as timed ones.
    virtual double seconds_since(Event& earlier) = 0;
};

/// Runs commands in order, without blocking the caller and without a further call to start them.
/// One thread uses a queue at a time; different queues of a device may be used at once.
class Queue {
public:
    virtual ~Queue() = default;

    virtual void upload(const Copy& copy) = 0;
    virtual void download(const Copy& copy) = 0;
    virtual void gemm(const Gemm& call, const DeviceOperands& operands) = 0;

    /// Sets every bit, which reads as NaN in every precision.
    virtual void poison(Buffer& buffer) = 0;

    virtual void record(Event& event) = 0;

    /// Later commands wait for `event`, which another queue of this device has recorded.
    virtual void wait_for(Event& event) = 0;

    /// Blocks until everything queued is done.
    virtual void finish() = 0;
};

} // namespace splitpoint::kernels
