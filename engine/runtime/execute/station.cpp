#include "engine/runtime/execute/station.hpp"

#include "kernels/api/error.hpp"

namespace splitpoint::execute {

using schedule::Footprint;
using schedule::Lane;

Station::Station(std::string id, std::unique_ptr<kernels::Accelerator> accelerator, std::int64_t cap_bytes,
                 int most_stagers, std::vector<Core> stager_cores)
    : id_(std::move(id)), accelerator_(std::move(accelerator)), most_stagers_(most_stagers),
      stager_cores_(std::move(stager_cores)) {
    for (const Lane lane : {Lane::upload, Lane::download, Lane::compute}) {
        queue(lane);
    }
    if (compute_lanes() > 1) {
        queue(Lane::second_compute);
    }
    // The vendor's library loads its kernels on first use, and needs room for them.
    const std::int64_t free = accelerator_->free_bytes();
    const std::int64_t usable = free - std::min(free / 4, free / 32 + (std::int64_t{256} << 20));
    limits_ = {cap_bytes == 0 ? usable : std::min(cap_bytes, usable), accelerator_->largest_buffer_bytes()};
}

kernels::Queue& Station::queue(Lane lane) {
    std::unique_ptr<kernels::Queue>& queue = queues_.at(static_cast<int>(lane));
    if (!queue) {
        const bool computes = lane == Lane::compute || lane == Lane::second_compute;
        queue = lane == Lane::urgent_compute ? dense().make_urgent_queue()
                                             : accelerator_->make_queue(computes ? kernels::QueueUse::compute
                                                                                 : kernels::QueueUse::copy);
    }
    return *queue;
}

kernels::Event& Station::event(int index, bool timed) {
    auto& events = events_[timed ? 1 : 0];
    while (std::ssize(events) <= index) {
        events.push_back(accelerator_->make_event(timed));
    }
    return *events[index];
}

Stager& Station::stager() {
    if (!stager_) {
        stager_ = std::make_unique<Stager>(*accelerator_, most_stagers_, stager_cores_);
    }
    return *stager_;
}

kernels::AcceleratorDense& Station::dense() {
    return dense_ ? *dense_ : require_kit(dense_ = accelerator_->make_dense(), id_);
}

kernels::AcceleratorStreaming& Station::streaming() {
    return streaming_ ? *streaming_ : require_kit(streaming_ = accelerator_->make_streaming(), id_);
}

kernels::AcceleratorEmulation& Station::emulation() {
    return emulation_ ? *emulation_
                      : require_kit(emulation_ = accelerator_->make_emulation(), id_, "emulation");
}

Footprint Station::footprint_of(const schedule::Schedule& schedule, int device) {
    Footprint footprint = schedule.loads.at(device).memory;
    const std::optional<schedule::Task>& largest = schedule.largest_call;
    for (const schedule::Task& task : largest ? std::span(&*largest, 1) : std::span(schedule.graph.tasks())) {
        if (task.device == device) {
            std::int64_t& scratch =
                footprint.bytes.at(is_urgent(task.lane) ? Footprint::urgent_scratch : Footprint::scratch);
            scratch = std::max(scratch, scratch_bytes(task));
        }
    }
    return footprint;
}

std::int64_t Station::scratch_bytes(const schedule::Task& task) {
    const auto matrix = [](const schedule::Access& access) {
        return kernels::DeviceMatrix{nullptr, access.offset, access.stride};
    };
    const kernels::DeviceOperands operands{matrix(task.a), matrix(task.b), matrix(task.c)};
    if (const auto* call = std::get_if<kernels::DenseCall>(&task.command)) {
        if (const std::string obstacle = dense().obstacle(call->routine); !obstacle.empty()) {
            throw Unsuitable(obstacle);
        }
        return dense().scratch_bytes(*call, operands);
    }
    if (const auto* call = std::get_if<kernels::EmulatedCall>(&task.command)) {
        if (const std::string obstacle = emulation().obstacle(call->step); !obstacle.empty()) {
            throw Unsuitable(obstacle);
        }
        // A tile that is declined runs natively.
        return std::max(emulation().scratch_bytes(*call),
                        accelerator_->scratch_bytes(call->product, operands));
    }
    const auto* call = std::get_if<kernels::Gemm>(&task.command);
    return call != nullptr ? accelerator_->scratch_bytes(*call, operands) : 0;
}

bool Station::reserve(const Footprint& footprint, std::uint64_t user) {
    if (!limits_.admit(footprint)) {
        throw kernels::DeviceError("the schedule needs more device memory than it may use");
    }
    const bool is_same_user = std::exchange(user_, 0) == user && user != 0;
    std::int64_t total = 0;
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
        if (buffers_[index] && buffers_[index]->bytes() < footprint.bytes[index]) {
            buffers_[index].reset();
        }
        total += buffers_[index] ? buffers_[index]->bytes() : footprint.bytes[index];
    }
    if (total > limits_.total_bytes) {
        release_buffers();
    }
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
        if (!buffers_[index] && footprint.bytes[index] > 0) {
            buffers_[index] = accelerator_->allocate(footprint.bytes[index]);
        }
    }
    user_ = user;
    return is_same_user;
}

std::int64_t Station::held_bytes() const {
    std::int64_t total = 0;
    for (const auto& buffer : buffers_) {
        total += buffer ? buffer->bytes() : 0;
    }
    return total;
}

void Station::release_buffers() {
    buffers_ = {};
    user_ = 0;
}

void Station::clear() {
    dense_.reset();
    streaming_.reset();
    emulation_.reset();
    release_buffers();
}

void Station::poison_stores() {
    for (const auto& store : std::span(buffers_).first(schedule::store_count)) {
        if (store) {
            queue(Lane::compute).poison(*store);
        }
    }
    queue(Lane::compute).finish();
}

void Station::finish() {
    std::exception_ptr failure;
    // The lane of downloads comes last and ends last, so every other wait is over by then.
    for (const auto& each : queues_) {
        try {
            if (each) {
                each->finish();
            }
        } catch (const kernels::DeviceError&) {
            failure = failure ? failure : std::current_exception();
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace splitpoint::execute
