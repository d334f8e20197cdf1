#include "engine/runtime/execute/job.hpp"

#include "engine/runtime/execute/clock.hpp"

namespace splitpoint::execute {

Job::Job(schedule::Schedule schedule, const HostStores& host)
    : records(schedule.graph.size()), schedule_(std::move(schedule)), host_(host),
      done_(schedule_.loads.size() > 1 ? records.size() : 0) {}

Job::Job(MakePlanner make_planner, const Claims& claims, const HostStores& host)
    : host_(host), make_planner_(std::move(make_planner)), claims_(claims), planner_(make_planner_()) {}

void Job::restart(int device) {
    if (grows()) {
        planner_ = make_planner_();
    }
    for (int task = 0; task < std::ssize(done_); ++task) {
        if (graph()[task].device == device) {
            done_[task] = false;
        }
    }
    abandoned_ = false;
}

bool Job::claim(double start_s) {
    const auto piece =
        claims_ ? claims_->queue->value().claim(claims_->taker, now_s() - start_s) : std::nullopt;
    if (piece) {
        planner_->append(*piece);
        records.resize(graph().size());
    }
    return piece.has_value();
}

void Job::post(int task) {
    if (!done_.empty()) {
        announce(done_[task]);
    }
}

bool Job::await(int task) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return done_[task] || abandoned_; });
    return !abandoned_;
}

void Job::rest() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::microseconds(50));
}

void Job::abandon() {
    if (claims_) {
        claims_->queue->value().abandon();
    }
    announce(abandoned_);
}

void Job::announce(std::atomic<bool>& flag) {
    const std::scoped_lock lock(mutex_);
    flag = true;
    changed_.notify_all();
}

} // namespace splitpoint::execute
