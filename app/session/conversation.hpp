#pragma once

#include "app/session/session.hpp"
#include "app/session/worker_process.hpp"

namespace splitpoint {

struct Ending {
    RunStatus status = RunStatus::done;
    std::string message;
};

/// One request to one worker, and its checked answers. Internal to this folder.
class Conversation {
public:
    Conversation(const Request& request, const SessionOptions& options);
    Conversation(const Conversation&) = delete;
    Conversation& operator=(const Conversation&) = delete;
    ~Conversation();

    /// Throws WorkerError. Nothing if stopped first.
    std::optional<Hardware> detected();

    /// Throws InputError for a refusal, and WorkerError. Nothing if stopped first.
    std::optional<event::Started> started();

    /// After started(): passes on the results, as many at a time as have arrived, until the run ends.
    Ending follow(const std::function<void(std::vector<Event>&)>& take);

private:
    template <class Expected>
    std::optional<Expected> opening();
    /// Waits for events. False when there will be none.
    bool receive();
    void decode_lines();
    void check(const Event& event) const;
    [[nodiscard]] std::string cause_of_death();

    WorkerProcess worker_;
    std::stop_token stop_;
    int first_point_id_ = 0;
    Plan plan_;
    std::string unread_;
    std::vector<Event> events_;
    std::optional<std::chrono::steady_clock::time_point> stop_deadline_;
    std::optional<std::string> fault_; ///< What was wrong with a line. Nothing is read after it.
};

/// With its files' paths made absolute, so that it means the same when it is run again from elsewhere.
Plan anchored(Plan plan);

} // namespace splitpoint
