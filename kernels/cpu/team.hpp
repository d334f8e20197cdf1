#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace splitpoint::kernels::cpu {

/// Threads that take tasks from a counter. They spin for a moment before they sleep, as a call may be shorter
/// than the system takes to wake one.
class Team {
public:
    using Task = std::function<void(std::int64_t)>;

    ~Team() { dismiss(); }

    /// Makes it `threads` strong, counting the caller, and returns when they are awake.
    void muster(int threads);

    int size() const { return static_cast<int>(members_.size()) + 1; }

    /// Returns when every index under `count` has had its task, which must not throw.
    void run(std::int64_t count, const Task& task);

private:
    void dismiss();
    void announce();
    void serve(const std::stop_token& stop);
    void take_tasks();

    const Task* task_ = nullptr;
    alignas(64) std::atomic<int> round_ = 0;
    alignas(64) std::atomic<std::int64_t> untaken_ = 0;
    alignas(64) std::atomic<std::int64_t> unfinished_ = 0;
    std::atomic<int> awake_ = 0;
    std::int64_t count_ = 0;
    std::thread::id leader_;
    std::vector<std::jthread> members_;
};

} // namespace splitpoint::kernels::cpu
