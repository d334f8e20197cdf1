#pragma once

#include "engine/runtime/schedule/chunk_queue.hpp"
#include "engine/runtime/schedule/schedule.hpp"

#include <atomic>
#include <condition_variable>
#include <memory>

namespace splitpoint::execute {

using HostStores = std::array<kernels::HostBuffer, schedule::store_count>;
using MakePlanner = std::function<std::unique_ptr<schedule::Planner>()>;

/// One device's place at the shared queue of dynamic scheduling.
struct Claims {
    std::optional<schedule::ChunkQueue>* queue = nullptr; ///< Filled anew for each execution.
    std::size_t taker = 0;
};

/// How a task went.
struct TaskRecord {
    double start_s = 0; ///< On the clock of `now_s`, after a traced execution.
    double end_s = 0;
    int moduli = 0; ///< 0 unless it was an emulated multiplication.
};

/// A schedule on host memory, and how far an execution of it has come. Devices whose tasks depend on each
/// other share one job. Otherwise each has its own.
class Job {
public:
    Job(schedule::Schedule schedule, const HostStores& host);

    /// A job that grows: one device's tasks are planned as it claims pieces.
    Job(MakePlanner make_planner, const Claims& claims, const HostStores& host);

    const schedule::Graph& graph() const { return planner_ ? planner_->graph() : schedule_.graph; }
    const schedule::Schedule& schedule() const { return planner_ ? planner_->schedule() : schedule_; }
    const HostStores& host() const { return host_; }
    bool grows() const { return claims_.has_value(); }

    /// Each device calls this before any of them starts.
    void restart(int device);

    /// Adds the tasks of one more piece. False if there is none for this device, or the job does not grow.
    bool claim(double start_s);

    /// Tells the other devices, if there are any, that a task is done.
    void post(int task);
    bool is_done(int task) const { return done_[task]; }

    /// False if the task will never be done.
    bool await(int task);

    /// Until something is posted, or for a moment.
    void rest();

    /// A device has failed, so the others must stop waiting for it, and stop claiming.
    void abandon();
    bool is_abandoned() const { return abandoned_; }

    std::vector<TaskRecord> records; ///< One for each task.

private:
    void announce(std::atomic<bool>& flag);

    schedule::Schedule schedule_;
    HostStores host_;
    MakePlanner make_planner_;
    std::optional<Claims> claims_;
    std::unique_ptr<schedule::Planner> planner_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::atomic<bool>> done_; ///< Empty for one device.
    std::atomic<bool> abandoned_ = false;
};

} // namespace splitpoint::execute
