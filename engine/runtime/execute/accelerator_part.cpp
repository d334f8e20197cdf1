#include "engine/runtime/execute/binding.hpp"
#include "engine/runtime/execute/clock.hpp"
#include "engine/runtime/execute/parts.hpp"
#include "engine/runtime/execute/routes.hpp"
#include "kernels/api/error.hpp"

namespace splitpoint::execute {
namespace {

using schedule::Lane;
using schedule::no_task;
using schedule::Task;

/// Less is not worth a staging thread's waking.
constexpr std::int64_t least_staged_piece_bytes = 256 << 10;

std::atomic<std::uint64_t> parts_made = 0;

class AcceleratorPart final : public Part {
public:
    AcceleratorPart(Unit& unit, std::shared_ptr<Job> job, Route route, int stagers)
        : unit_(unit), station_(*unit.station), job_(std::move(job)), binding_(station_, *job_),
          route_(route), stagers_(route == Route::staged ? stagers : 0),
          footprint_(station_.footprint_of(job_->schedule(), unit.index)) {}

    void arm(Purpose purpose) override {
        purpose_ = purpose;
        job_->restart(unit_.index);
        const schedule::Schedule& schedule = job_->schedule();
        const bool is_loaded = station_.reserve(footprint_, number_) && schedule.before_lasts;
        if (purpose == Purpose::check) {
            station_.poison_stores();
        }
        if (purpose == Purpose::check || !is_loaded) {
            run_untimed(schedule.before);
        }
        lanes_ = {};
        progress_.clear();
        const int tasks_last_time = std::exchange(own_tasks_, 0);
        latest_call_ = no_task;
        watches_ = route_ == Route::staged;
        in_one_queue_ = !job_->grows();
        calls_may_block_ = false;
        adopt_new_tasks();
        if (route_ == Route::staged) {
            const std::int64_t each = schedule.loads.at(unit_.index).copy_bytes / std::max(stagers_, 1);
            station_.stager().configure(stagers_, std::max(each, least_staged_piece_bytes));
        }
        // Events are made here, before the clock starts. A job that grows will need about as many as last
        // time.
        const int tasks = std::max(own_tasks_, tasks_last_time);
        station_.event(tasks, false);
        if (purpose == Purpose::trace) {
            station_.event(2 * tasks, true);
            station_.queue(Lane::upload).record(station_.event(0, true));
            station_.event(0, true).wait();
            origin_s_ = now_s();
        }
    }

    void run(double start_s, const std::function<void()>& launched) override {
        // The next device starts after our first command, unless that may block.
        launched_ = &launched;
        if (route_ != Route::pinned || watches_ || calls_may_block_) {
            let_next_start();
        }
        std::vector<std::unique_ptr<kernels::PinnedMemory>> registrations;
        try {
            if (route_ == Route::registered) {
                registrations = register_stores(unit_, *job_);
            }
            while (job_->claim(start_s)) {
                // Two claims in flight keep the pipeline full; more would be claimed on old news.
                const int previous = latest_call_;
                adopt_new_tasks();
                work_until([&] { return previous == no_task || progress_[previous].done; });
                if (!watches_ && previous != no_task) {
                    end_of(previous).wait();
                }
            }
            work_until([&] { return std::ranges::all_of(lanes_, &LaneState::is_through); });
            let_next_start();
            drain();
        } catch (...) {
            job_->abandon();
            try {
                drain();
            } catch (const kernels::DeviceError&) {
                // The failure that cut this execution short is already on its way up.
            }
            throw;
        }
    }

    DeviceWork report(std::vector<Span>& spans) override {
        if (purpose_ == Purpose::check) {
            run_untimed(job_->schedule().after);
        }
        for (int index = 0; purpose_ == Purpose::trace && index < graph().size(); ++index) {
            if (graph()[index].device == unit_.index && !is_staged(index)) {
                job_->records[index].start_s = seconds_at(stamp(index, 0));
                job_->records[index].end_s = seconds_at(stamp(index, 1));
            }
        }
        DeviceWork work = work_of(*job_, unit_.index, purpose_, spans);
        work.threads = stagers_;
        work.transfer = job_->schedule().resident ? Route::resident : route_;
        work.memory_bytes = footprint_.total_bytes();
        return work;
    }

private:
    /// Staged copies end in any order, but count as done only in the order of their lane, as graphs assume.
    struct LaneState {
        std::vector<int> tasks;
        std::size_t started = 0;
        std::size_t done = 0;

        std::size_t in_flight() const { return started - done; }
        bool is_through() const { return done == tasks.size(); }
    };

    struct Progress {
        int event = 0;
        bool started = false;
        bool copied = false;
        bool done = false;
    };

    const schedule::Graph& graph() const { return job_->graph(); }
    LaneState& lane(Lane which) { return lanes_[static_cast<int>(which)]; }
    bool is_staged(int task) const { return route_ == Route::staged && graph()[task].copies(); }
    kernels::Event& end_of(int task) { return station_.event(progress_[task].event, false); }
    kernels::Event& stamp(int task, int side) {
        return station_.event(2 * progress_[task].event + side + 1, true);
    }

    double seconds_at(kernels::Event& event) {
        event.wait();
        return origin_s_ + event.seconds_since(station_.event(0, true));
    }

    void let_next_start() {
        if (launched_ != nullptr) {
            (*std::exchange(launched_, nullptr))();
        }
    }

    void adopt_new_tasks() {
        for (int index = static_cast<int>(progress_.size()); index < graph().size(); ++index) {
            const Task& task = graph()[index];
            const bool is_own = task.device == unit_.index;
            progress_.push_back({own_tasks_});
            for (const int earlier : graph().waits(index)) {
                watches_ = watches_ || (graph()[earlier].device == unit_.index) != is_own;
            }
            if (is_own) {
                ++own_tasks_;
                station_.queue(task.lane);
                lane(task.lane).tasks.push_back(index);
                latest_call_ = task.copies() ? latest_call_ : index;
                in_one_queue_ = in_one_queue_ && task.lane == Lane::compute;
                calls_may_block_ = calls_may_block_ ||
                                   std::holds_alternative<kernels::DenseCall>(task.command) ||
                                   std::holds_alternative<kernels::EmulatedCall>(task.command);
            }
        }
        in_one_queue_ = in_one_queue_ && !watches_;
    }

    /// Starts all that can start. If it watches, it goes on until `reached`.
    void work_until(const auto& reached) {
        while (!job_->is_abandoned()) {
            if (const int task = next_due(); task != no_task) {
                start(task);
                let_next_start();
                if (watches_ && !graph()[task].copies()) {
                    note_ended_tasks();
                }
            } else if (!watches_ || reached()) {
                return;
            } else if (!note_ended_tasks()) {
                pause();
            }
        }
    }

    /// In the graph's order. But where a library's call may block, copies go first: they take no time to
    /// queue.
    int next_due() {
        int earliest = no_task;
        for (const LaneState& each : lanes_) {
            if (each.started == each.tasks.size() || !is_due(each.tasks[each.started])) {
                continue;
            }
            const int task = each.tasks[each.started];
            if (calls_may_block_ && graph()[task].copies()) {
                return task;
            }
            earliest = earliest == no_task ? task : std::min(earliest, task);
        }
        return earliest;
    }

    bool is_due(int task) {
        // A link takes copies in the order that they were queued, so an urgent one must not find all the rest
        // ahead.
        if (watches_ && graph()[task].lane == Lane::upload) {
            const LaneState& up = lane(Lane::urgent_upload);
            const LaneState& down = lane(Lane::urgent_download);
            if ((!up.tasks.empty() || !down.tasks.empty()) &&
                (lane(Lane::upload).in_flight() >= 2 || up.in_flight() + down.in_flight() > 0)) {
                return false;
            }
        }
        return std::ranges::all_of(graph().waits(task), [&](int earlier) {
            if (graph()[earlier].device != unit_.index) {
                return job_->is_done(earlier);
            }
            return device_keeps_order(task, earlier) ? progress_[earlier].started : progress_[earlier].done;
        });
    }

    bool device_keeps_order(int task, int earlier) const {
        return graph()[earlier].device == unit_.index && !is_staged(earlier) && !is_staged(task);
    }

    void start(int index) {
        const Task& task = graph()[index];
        ++lane(task.lane).started;
        progress_[index].started = true;
        if (is_staged(index)) {
            station_.stager().submit(index, binding_.copy_of(task), task.activity == Activity::upload);
            ++staging_;
            return;
        }
        kernels::Queue& queue = station_.queue(task.lane);
        for (const int earlier : graph().waits(index)) {
            if (device_keeps_order(index, earlier)) {
                queue.wait_for(end_of(earlier));
            }
        }
        if (purpose_ == Purpose::trace) {
            queue.record(stamp(index, 0));
        }
        job_->records[index].moduli = binding_.enqueue(task);
        if (purpose_ == Purpose::trace) {
            queue.record(stamp(index, 1));
        }
        if (!in_one_queue_) {
            queue.record(end_of(index));
        }
    }

    bool note_ended_tasks() {
        bool any = false;
        for (LaneState& each : lanes_) {
            for (; each.in_flight() > 0; ++each.done) {
                const int task = each.tasks[each.done];
                if (is_staged(task) ? !progress_[task].copied : !end_of(task).done()) {
                    break;
                }
                progress_[task].done = any = true;
                job_->post(task);
            }
        }
        return any;
    }

    void pause() {
        if (staging_ > 0) {
            for (const Stager::Done& copy : station_.stager().collect()) {
                progress_[copy.ticket].copied = true;
                job_->records[copy.ticket] = {copy.start_s, copy.end_s};
                --staging_;
            }
        } else if (unit_.info.shares_cpu_cores) {
            job_->rest();
        } else {
            std::this_thread::yield();
        }
    }

    /// Nothing may touch host memory afterwards.
    void drain() {
        if (route_ == Route::staged) {
            station_.stager().reset();
            staging_ = 0;
        }
        in_one_queue_ ? station_.queue(Lane::compute).finish() : station_.finish();
    }

    void run_untimed(const std::vector<Task>& tasks) {
        for (const Task& task : tasks) {
            if (task.device == unit_.index) {
                binding_.enqueue(task);
                station_.queue(task.lane).finish();
            }
        }
    }

    Unit& unit_;
    Station& station_;
    std::shared_ptr<Job> job_;
    Binding binding_;
    Route route_;
    int stagers_;
    schedule::Footprint footprint_;
    std::uint64_t number_ = ++parts_made;

    Purpose purpose_ = Purpose::sample;
    bool watches_ = false; ///< It must learn when each task ends, and cannot just queue them all and wait.
    bool in_one_queue_ = false; ///< It needs no events, which a tiny problem would notice.
    bool calls_may_block_ = false;
    std::array<LaneState, schedule::lane_count> lanes_;
    std::vector<Progress> progress_; ///< For each task of the graph.
    int own_tasks_ = 0;
    int latest_call_ = no_task;
    int staging_ = 0;
    double origin_s_ = 0;
    const std::function<void()>* launched_ = nullptr; ///< Until it has been called.
};

} // namespace

std::unique_ptr<Part> make_accelerator_part(Unit& unit, std::shared_ptr<Job> job, Route route, int stagers) {
    return std::make_unique<AcceleratorPart>(unit, std::move(job), route, stagers);
}

} // namespace splitpoint::execute
