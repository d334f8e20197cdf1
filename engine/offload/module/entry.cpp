#include "engine/offload/guest.hpp"
#include "engine/offload/offloader.hpp"
#include "engine/plan/format.hpp"
#include "kernels/loader/backends.hpp"

#include <fmt/core.h>

namespace splitpoint::offload {
namespace {

/// Backends::open would load the CPU's module to list the alternatives to a missing device.
kernels::Device open_accelerator(kernels::Backends& backends, const BoardDevice& wanted) {
    const std::string id = wanted.id.data();
    const std::string_view name = wanted.name.data();
    kernels::Backend& backend = backends.get(id.substr(0, id.find(':')));
    const std::vector<kernels::DeviceInfo> devices = backend.devices();
    const auto found = std::ranges::find(devices, id, &kernels::DeviceInfo::id);
    if (found == devices.end()) {
        throw kernels::DeviceError(fmt::format("the program sees no device {}", id));
    }
    // The program may have chosen among the cards itself, through CUDA_VISIBLE_DEVICES.
    if (!found->name.starts_with(name)) {
        throw kernels::DeviceError(
            fmt::format("{} is {} in the program, but the policy is for {}", id, found->name, name));
    }
    return backend.open(found - devices.begin());
}

struct Engine {
    GuestThread thread;
    std::optional<Offloader> offloader;
};

} // namespace

extern "C" Outcome splitpoint_offload_1(Board& board, const BoardRule& rule, const Call& call) noexcept {
    try {
        // Never destroyed: at exit the drivers may be gone before it, and other threads may still call.
        static auto* const engine = new Engine;
        Outcome outcome = Outcome::broken;
        engine->thread.run([&] {
            if (!engine->offloader) {
                engine->offloader.emplace(board, [&board](const BoardDevice& wanted) {
                    kernels::Backends backends(board.orders.module_folder.data());
                    return open_accelerator(backends, wanted);
                });
            }
            outcome = engine->offloader->multiply(rule, call);
        });
        return outcome;
    } catch (const std::exception& error) {
        board.failure.say(printable(error.what()).c_str());
        return Outcome::broken;
    }
}

static_assert(std::is_same_v<decltype(splitpoint_offload_1), EngineEntry>);

} // namespace splitpoint::offload
