#pragma once

#include "engine/core/types/unsuitable.hpp"
#include "engine/runtime/execute/stager.hpp"
#include "engine/runtime/schedule/schedule.hpp"

namespace splitpoint::execute {

/// An accelerator with what outlives one execution: queues, events, buffers, kernels and staging threads.
class Station {
public:
    /// `cap_bytes` bounds all buffers together; 0 leaves it to the device's free memory.
    Station(std::string id, std::unique_ptr<kernels::Accelerator> accelerator, std::int64_t cap_bytes,
            int most_stagers, std::vector<Core> stager_cores);

    kernels::Accelerator& accelerator() { return *accelerator_; }
    const schedule::MemoryLimits& limits() const { return limits_; }
    int compute_lanes() const { return std::min(accelerator_->compute_lanes(), 2); }
    int most_stagers() const { return most_stagers_; }

    /// The urgent ones are made on first use: a GPU has only about eight queues that are really independent.
    kernels::Queue& queue(schedule::Lane lane);
    kernels::Event& event(int index, bool timed);
    Stager& stager();

    /// These throw Unsuitable if the back end lacks them.
    kernels::AcceleratorDense& dense();
    kernels::AcceleratorStreaming& streaming();
    kernels::AcceleratorEmulation& emulation();

    /// The memory that a schedule needs on this device, with the libraries' own. Throws Unsuitable if the
    /// device lacks a routine that the schedule gives it.
    schedule::Footprint footprint_of(const schedule::Schedule& schedule, int device);

    /// Makes the buffers at least this large, keeping those that are. True if they still hold what `user`, a
    /// number other than 0, left in them.
    bool reserve(const schedule::Footprint& footprint, std::uint64_t user = 0);
    kernels::Buffer* buffer(int index) { return buffers_.at(index).get(); }
    std::int64_t held_bytes() const;
    void release_buffers();

    /// Lets go of the buffers, and of all that the kernels remember of them.
    void clear();

    /// So that a schedule cannot pass its check on what an earlier one left behind.
    void poison_stores();

    /// Waits for every lane, even after one has failed, and then throws the first failure.
    void finish();

private:
    std::int64_t scratch_bytes(const schedule::Task& task);

    std::string id_;
    std::unique_ptr<kernels::Accelerator> accelerator_;
    int most_stagers_;
    std::vector<Core> stager_cores_;
    schedule::MemoryLimits limits_;
    std::array<std::unique_ptr<kernels::Buffer>, schedule::Footprint::urgent_scratch + 1> buffers_;
    std::uint64_t user_ = 0;
    std::array<std::unique_ptr<kernels::Queue>, schedule::lane_count> queues_;
    std::array<std::vector<std::unique_ptr<kernels::Event>>, 2> events_;
    std::unique_ptr<Stager> stager_;
    // These go before the queues, as their libraries may remember one.
    std::shared_ptr<kernels::AcceleratorDense> dense_;
    std::shared_ptr<kernels::AcceleratorStreaming> streaming_;
    std::shared_ptr<kernels::AcceleratorEmulation> emulation_;
};

/// A kit that a back end has made, or else Unsuitable.
template <class Kit>
Kit& require_kit(const std::shared_ptr<Kit>& kit, const std::string& id,
                 const char* purpose = "this workload") {
    if (!kit) {
        throw Unsuitable(id + " has no kernels for " + purpose);
    }
    return *kit;
}

} // namespace splitpoint::execute
