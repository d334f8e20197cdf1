#pragma once

#include "tests/support/gpu/scheduler.hpp"

namespace splitpoint::testing::gpu {

std::shared_ptr<kernels::AcceleratorStreaming> make_streaming_kit();
std::shared_ptr<kernels::AcceleratorDense> make_dense_kit(GpuState& state, Scheduler& scheduler);
std::shared_ptr<kernels::AcceleratorEmulation> make_emulation_kit(GpuState& state, Scheduler& scheduler);
std::shared_ptr<kernels::AcceleratorProbes> make_probe_kit(const GpuState& state);

} // namespace splitpoint::testing::gpu
