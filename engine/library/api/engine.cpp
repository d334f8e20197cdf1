#include "engine/library/api/engine.hpp"

#include "engine/core/policy/put_text.hpp"
#include "engine/core/text/format.hpp"
#include "engine/library/api/process.hpp"
#include "engine/library/api/shared_cpu.hpp"
#include "engine/library/guest.hpp"
#include "engine/library/offloader.hpp"
#include "kernels/api/device_id.hpp"
#include "kernels/loader/backends.hpp"

#include <fmt/core.h>
#include <pthread.h>

namespace splitpoint::library {
namespace {

using offload::BoardDevice;
using offload::Fate;

/// An offloader with a board of its own, on which nothing is said aloud.
class Crew {
public:
    explicit Crew(std::span<const BoardDevice> devices) {
        std::ranges::copy(devices, board_.orders.devices.begin());
        board_.orders.device_count = devices.size();
        for (offload::Notice* notice : {&board_.failure, &board_.no_memory, &board_.no_emulation}) {
            notice->said = true;
        }
    }

    bool has(std::span<const BoardDevice> devices) const {
        return std::ranges::equal(devices, devices_of(board_.orders), [](const auto& one, const auto& other) {
            return one.id == other.id && one.name == other.name;
        });
    }

    void open() { offloader_.machine(); }

    Outcome perform(const offload::BoardRule& rule, const offload::Call& call, bool fixed_shares) {
        board_.orders.fixed_shares = fixed_shares;
        const std::int64_t emulated = board_.emulated.calls;
        const offload::Reply reply = offloader_.perform(rule, call);
        return {reply, offloader_.trouble(), offloader_.flops_done(), board_.emulated.calls > emulated};
    }

    static std::span<const BoardDevice> devices_of(const offload::Orders& orders) {
        return {orders.devices.data(), orders.device_count};
    }

private:
    offload::Board board_{};
    offload::Offloader offloader_{board_, open_devices, offload::Offloader::Cpu::opened};
};

/// Only its thread uses the last four.
struct Engine {
    std::mutex turn;
    std::optional<offload::GuestThread> thread;
    std::unique_ptr<Crew> cpu_crew;
    std::unique_ptr<Crew> chosen_crew;
    std::optional<offload::Offloader> preloads;
    bool has_preloads_failed = false;
};

Engine* present_engine = nullptr;
std::atomic<bool> has_used_accelerator = false;
bool has_parent_used_accelerator = false;

/// Neither the engine's threads nor a GPU's context survive a fork.
__attribute__((constructor)) void abandon_engine_in_children() {
    pthread_atfork(nullptr, nullptr, [] {
        present_engine = nullptr;
        has_parent_used_accelerator = has_used_accelerator;
    });
}

Engine& engine() {
    const auto lock = brief_lock();
    return *(present_engine = present_engine != nullptr ? present_engine : new Engine);
}

Crew& crew_for(const Choice& choice) {
    std::unique_ptr<Crew>& crew = engine().chosen_crew;
    if (const auto devices = Crew::devices_of(choice.orders); !crew || !crew->has(devices)) {
        crew.reset(); // Its device memory is free before the next one looks.
        crew = std::make_unique<Crew>(devices);
    }
    return *crew;
}

std::vector<kernels::Device> open_accelerators(const std::vector<std::string>& ids) {
    if (has_parent_used_accelerator) {
        throw kernels::DeviceError(offload::forked_trouble);
    }
    has_used_accelerator = true;
    kernels::Backends backends(own_folder());
    for (const std::string& id : ids) {
        // Opening would load the CPU's module to list the alternatives to a missing device.
        if (std::ranges::count(backends.devices(kernels::backend_of(id)), kernels::whole_device_of(id),
                               &kernels::DeviceInfo::id) == 0) {
            throw kernels::DeviceError(fmt::format("the program sees no device {}", id));
        }
    }
    return backends.open_together(ids);
}

} // namespace

void run_on_engine(const std::function<void()>& job) {
    Engine& own = engine();
    const std::scoped_lock turn(own.turn);
    (own.thread ? *own.thread : own.thread.emplace()).run(job);
}

std::vector<kernels::Device> open_devices(const std::vector<BoardDevice>& wanted) {
    std::vector<std::string> ids;
    ids.reserve(wanted.size());
    for (const BoardDevice& device : wanted) {
        ids.emplace_back(device.id.data());
    }
    const std::ptrdiff_t cpu = std::ranges::find(ids, kernels::cpu_id) - ids.begin();
    const bool has_cpu = std::erase(ids, kernels::cpu_id) > 0;
    std::vector<kernels::Device> devices =
        ids.empty() ? std::vector<kernels::Device>() : open_accelerators(ids);
    if (has_cpu) {
        devices.insert(devices.begin() + cpu, open_shared_cpu());
    }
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

void open_for(const Choice& choice) {
    run_on_engine([&] { crew_for(choice).open(); });
}

Outcome perform(const Choice& choice, const offload::BoardRule& rule, const offload::Call& call) {
    if (!rule.offloads) {
        return perform_on_cpu(call);
    }
    if (has_parent_used_accelerator) {
        return {{Fate::forked}, offload::forked_trouble};
    }
    Outcome outcome;
    run_on_engine([&] {
        outcome = choice.failure.empty() ? crew_for(choice).perform(rule, call, choice.is_split)
                                         : Outcome{{Fate::device_failed}, choice.failure};
        if (outcome.reply.fate == Fate::device_failed) {
            choice.failure = outcome.trouble;
        }
    });
    return outcome;
}

Outcome perform_on_cpu(const offload::Call& call) {
    static constexpr offload::BoardRule everything{.shares = {1}};
    Outcome outcome;
    run_on_engine([&] {
        std::unique_ptr<Crew>& crew = engine().cpu_crew;
        if (!crew) {
            BoardDevice cpu;
            offload::put_text(cpu.id, kernels::cpu_id);
            crew = std::make_unique<Crew>(std::span(&cpu, 1));
        }
        outcome = crew->perform(everything, call, true);
    });
    return outcome;
}

offload::Reply perform_for(offload::Board& board, const offload::BoardRule& rule, const offload::Call& call) {
    // Under exec, our CPU module's calls of BLAS come here too, perhaps while the engine waits for them.
    if (is_shared_cpu_busy()) {
        return {Fate::stayed};
    }
    if (has_parent_used_accelerator) {
        board.forked.say(offload::forked_trouble);
        return {Fate::forked};
    }
    const double asked_s = offload::clock_s();
    offload::Reply reply{Fate::device_failed};
    run_on_engine([&] {
        const double waited_s = offload::clock_s() - asked_s;
        if (Engine& own = engine(); !own.has_preloads_failed) {
            reply = (own.preloads ? *own.preloads : own.preloads.emplace(board, open_devices))
                        .perform(rule, call);
            own.has_preloads_failed = reply.fate == Fate::device_failed;
        }
        reply.setup_s += waited_s;
    });
    return reply;
}

} // namespace splitpoint::library
