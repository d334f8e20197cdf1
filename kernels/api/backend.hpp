#pragma once

#include "kernels/api/accelerator.hpp"
#include "kernels/api/device_info.hpp"
#include "kernels/api/processor.hpp"

#include <span>
#include <vector>

namespace splitpoint::kernels {

/// Raise it with any change to the classes in this folder: a module of another version is not loaded.
inline constexpr int backend_interface_version = 6;

/// An opened device is one of the two kinds.
struct Device {
    DeviceInfo info;
    std::unique_ptr<Processor> processor;
    std::unique_ptr<Accelerator> accelerator;
};

class Backend {
public:
    virtual ~Backend() = default;

    /// Throws DeviceError with the reason, in a user's words, when there is no driver or no device.
    virtual std::vector<DeviceInfo> devices() = 0;

    /// `index` counts along `devices()`.
    virtual Device open(std::size_t index) = 0;

    /// Disjoint slices of that device, one for each of `sizes`, which are among its `slice_sizes` and add up
    /// to no more than it has. They divide its free memory evenly. Throws DeviceError if the driver refuses.
    virtual std::vector<Device> open_slices(std::size_t /*index*/, std::span<const int> /*sizes*/) {
        return {};
    }
};

/// What a module exports as `extern "C" const BackendEntry splitpoint_backend`.
struct BackendEntry {
    int interface_version;
    Backend& (*instance)();
};

} // namespace splitpoint::kernels
