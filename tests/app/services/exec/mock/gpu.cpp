// A back end whose one device is the simulated GPU. Unlike PoCL it has every routine, and fails on request.
// Tests put it in the place of CUDA's.

#include "tests/support/gpu/simulated_gpu.hpp"

namespace splitpoint::testing {
namespace {

/// Never destroyed, like the engine that uses it.
GpuState& state() {
    static auto* const shared = new GpuState;
    return *shared;
}

class SimulatedBackend final : public kernels::Backend {
public:
    std::vector<kernels::DeviceInfo> devices() override {
        return {{.id = "cuda:0", .name = "Simulated GPU", .memory_bytes = state().memory_bytes}};
    }

    kernels::Device open(std::size_t index) override {
        kernels::Device device = make_simulated_gpu("cuda:0", state());
        device.info = devices().at(index);
        return device;
    }
};

kernels::Backend& instance() {
    static SimulatedBackend backend;
    return backend;
}

} // namespace

extern "C" const kernels::BackendEntry splitpoint_backend{kernels::backend_interface_version, instance};

/// Lets the device run so many more commands before it fails, and returns how many it had left.
extern "C" std::int64_t simulated_gpu_fail_after(std::int64_t commands) {
    return state().commands_until_failure.exchange(commands);
}

} // namespace splitpoint::testing
