#pragma once

#include "engine/library/api/choice.hpp"
#include "engine/library/call.hpp"
#include "kernels/api/backend.hpp"

#include <functional>

/// The one engine of a process. Its callers take turns, and a forked child starts another.
namespace splitpoint::library {

struct Outcome {
    offload::Reply reply;
    std::string trouble;            ///< Why the call was not made.
    std::vector<double> flops_done; ///< By each device.
    bool emulated = false;
};

/// Runs the job on the engine's thread, and throws what it threw.
void run_on_engine(const std::function<void()>& job);

/// For the engine's thread. Throws DeviceError if a device is missing, or is not the one that is named.
std::vector<kernels::Device> open_devices(const std::vector<offload::BoardDevice>& wanted);

/// Opens the choice's devices, unless they are open already. Throws if that fails.
void open_for(const Choice& choice);

Outcome perform(const Choice& choice, const offload::BoardRule& rule, const offload::Call& call);
Outcome perform_on_cpu(const offload::Call& call);

/// For the preloaded library, whose board has the devices and hears of their troubles.
offload::Reply perform_for(offload::Board& board, const offload::BoardRule& rule, const offload::Call& call);

} // namespace splitpoint::library
