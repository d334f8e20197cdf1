#include "engine/core/text/format.hpp"
#include "engine/library/guest.hpp"
#include "engine/library/offloader.hpp"
#include "kernels/api/device_id.hpp"
#include "kernels/loader/backends.hpp"

#include <fmt/core.h>

namespace splitpoint::offload {
namespace {

std::vector<kernels::Device> open_accelerators(const Board& board, const std::vector<BoardDevice>& wanted) {
    kernels::Backends backends(board.orders.module_folder.data());
    std::vector<std::string> ids;
    for (const BoardDevice& device : wanted) {
        const std::string& id = ids.emplace_back(device.id.data());
        // Opening would load the CPU's module to list the alternatives to a missing device.
        if (std::ranges::count(backends.devices(kernels::backend_of(id)), kernels::whole_device_of(id),
                               &kernels::DeviceInfo::id) == 0) {
            throw kernels::DeviceError(fmt::format("the program sees no device {}", id));
        }
    }
    std::vector<kernels::Device> devices = backends.open_together(ids);
    for (std::size_t index = 0; index < devices.size(); ++index) {
        // The program may have chosen among the cards itself, through CUDA_VISIBLE_DEVICES.
        const kernels::DeviceInfo& info = devices[index].info;
        if (const std::string_view name = wanted[index].name.data(); !info.name.starts_with(name)) {
            throw kernels::DeviceError(
                fmt::format("{} is {} in the program, but the policy is for {}", info.id, info.name, name));
        }
    }
    return devices;
}

struct Engine {
    GuestThread thread;
    std::optional<Offloader> offloader;
};

} // namespace

extern "C" Reply splitpoint_offload_3(Board& board, const BoardRule& rule, const Call& call) noexcept {
    try {
        // Never destroyed: at exit the drivers may be gone before it, and other threads may still call.
        static auto* const engine = new Engine;
        Reply reply;
        engine->thread.run([&] {
            if (!engine->offloader) {
                engine->offloader.emplace(board, std::bind_front(open_accelerators, std::cref(board)));
            }
            reply = engine->offloader->perform(rule, call);
        });
        return reply;
    } catch (const std::exception& error) {
        board.failure.say(printable(error.what()).c_str());
        return {Fate::device_failed};
    }
}

static_assert(std::is_same_v<decltype(splitpoint_offload_3), EngineEntry>);

} // namespace splitpoint::offload
