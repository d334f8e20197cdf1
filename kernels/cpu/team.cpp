#include "kernels/cpu/team.hpp"

#include <chrono>

namespace splitpoint::kernels::cpu {
namespace {

constexpr std::chrono::microseconds patience(500);

} // namespace

void Team::muster(int threads) {
    // Members inherit their affinity from the thread that starts them.
    if (leader_ != std::this_thread::get_id() || size() != threads) {
        dismiss();
        leader_ = std::this_thread::get_id();
        while (size() < threads) {
            members_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
        }
    }
    announce();
    const auto give_up = std::chrono::steady_clock::now() + patience;
    while (awake_ < size() - 1 && std::chrono::steady_clock::now() < give_up) {
        std::this_thread::yield();
    }
}

void Team::run(std::int64_t count, const Task& task) {
    if (count == 1) {
        task(0);
        return;
    }
    task_ = &task;
    count_ = count;
    unfinished_ = count;
    untaken_ = count;
    announce();
    take_tasks();
    // A member that the system has not run yet holds no task, and is not waited for.
    while (unfinished_ > 0) {
        std::this_thread::yield();
    }
}

void Team::dismiss() {
    for (std::jthread& member : members_) {
        member.request_stop();
    }
    announce();
    members_.clear();
}

void Team::announce() {
    ++round_;
    round_.notify_all();
}

void Team::serve(const std::stop_token& stop) {
    for (int seen = round_; !stop.stop_requested(); seen = round_) {
        ++awake_;
        take_tasks();
        const auto give_up = std::chrono::steady_clock::now() + patience;
        while (round_ == seen && std::chrono::steady_clock::now() < give_up) {
            std::this_thread::yield();
        }
        --awake_;
        round_.wait(seen);
    }
}

void Team::take_tasks() {
    for (std::int64_t left = untaken_--; left > 0; left = untaken_--) {
        (*task_)(count_ - left);
        --unfinished_;
    }
}

} // namespace splitpoint::kernels::cpu
