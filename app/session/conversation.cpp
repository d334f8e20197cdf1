#include "app/session/conversation.hpp"

#include "engine/plan/format.hpp"
#include "engine/plan/limits.hpp"
#include "engine/protocol/checks.hpp"
#include "engine/protocol/lines.hpp"

#include <fmt/core.h>

#include <utility>

namespace splitpoint {

using namespace std::chrono_literals;

Conversation::Conversation(const Request& request, const SessionOptions& options)
    : worker_(options.worker, protocol::encode(request)), stop_(options.stop),
      first_point_id_(request.first_point_id) {}

Conversation::~Conversation() {
    // A worker that has finished gets time to give back its devices, which the next one may need.
    worker_.close_input();
    for (int round = 0; round < 40 && !fault_ && !stop_.stop_requested() && !worker_.wait(50ms); ++round) {
    }
}

template <class Expected>
std::optional<Expected> Conversation::opening() {
    if (!receive()) {
        if (stop_.stop_requested()) {
            return std::nullopt;
        }
        throw WorkerError(cause_of_death());
    }
    Event first = std::move(events_.front());
    events_.erase(events_.begin());
    if (auto* expected = std::get_if<Expected>(&first)) {
        return std::move(*expected);
    }
    if (const auto* refused = std::get_if<event::Refused>(&first)) {
        throw InputError(printable(refused->message));
    }
    const auto* finished = std::get_if<event::Finished>(&first);
    throw WorkerError(finished != nullptr && finished->failure ? printable(*finished->failure)
                                                               : "the worker answered out of turn");
}

std::optional<Hardware> Conversation::detected() {
    auto answer = opening<event::Detected>();
    return answer ? std::optional(std::move(answer->hardware)) : std::nullopt;
}

std::optional<event::Started> Conversation::started() {
    auto answer = opening<event::Started>();
    if (answer) {
        plan_ = answer->plan;
    }
    return answer;
}

Ending Conversation::follow(const std::function<void(std::vector<Event>&)>& take) {
    std::optional<Ending> ending;
    while (!ending && receive()) {
        std::vector<Event> results;
        for (Event& event : std::exchange(events_, {})) {
            if (const auto* finished = std::get_if<event::Finished>(&event)) {
                ending = {finished->failure ? RunStatus::failed : RunStatus::done,
                          finished->failure.value_or("")};
                break;
            }
            try {
                check(event);
            } catch (const InputError& error) {
                fault_ = fmt::format("the worker sent a bad result: {}", error.what());
                break;
            }
            results.push_back(std::move(event));
        }
        take(results);
    }
    if (ending) {
        return *ending;
    }
    return stop_.stop_requested() ? Ending{RunStatus::stopped}
                                  : Ending{RunStatus::interrupted, cause_of_death()};
}

void Conversation::check(const Event& event) const {
    if (const auto* point = std::get_if<Point>(&event)) {
        if (point->id < first_point_id_ || point->id - first_point_id_ > 2 * limits::points) {
            throw InputError(fmt::format("the point id {} is out of range", point->id));
        }
        protocol::check_devices(*point, plan_);
    } else if (const auto* study = std::get_if<Study>(&event)) {
        protocol::check_devices(*study, plan_);
    } else if (!std::holds_alternative<event::Progress>(event) && !std::holds_alternative<Warning>(event)) {
        throw InputError("an event came out of turn");
    }
}

bool Conversation::receive() {
    while (events_.empty() && !fault_) {
        const auto now = std::chrono::steady_clock::now();
        if (stop_.stop_requested() && !stop_deadline_) {
            // Points that are on their way are finished points, so they are still read.
            worker_.close_input();
            stop_deadline_ = now + 250ms;
        }
        if ((stop_deadline_ && now > *stop_deadline_) || !worker_.read(unread_, 40ms)) {
            break;
        }
        decode_lines();
    }
    return !events_.empty();
}

void Conversation::decode_lines() {
    std::string_view rest = unread_;
    try {
        for (auto end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
            const std::string_view line = rest.substr(0, end + 1);
            rest.remove_prefix(line.size());
            if (!line.starts_with('{')) { // Drivers and BLAS libraries print what they like.
                worker_.note(line);
            } else if (auto event = protocol::decode_event(line)) {
                events_.push_back(std::move(*event));
            }
        }
        if (rest.size() > protocol::max_line_bytes) {
            throw InputError(fmt::format("it is longer than {}", format_bytes(protocol::max_line_bytes)));
        }
    } catch (const protocol::VersionMismatch& error) {
        fault_ = error.what();
    } catch (const InputError& error) {
        fault_ = fmt::format("the worker sent a damaged line: {}", error.what());
    }
    unread_.erase(0, unread_.size() - rest.size());
}

std::string Conversation::cause_of_death() {
    return fault_ ? *fault_ : "the worker " + worker_.epitaph();
}

Plan anchored(Plan plan) {
    for (std::string* file : {&plan.a_file, &plan.b_file, &plan.output_file}) {
        if (!file->empty()) {
            *file = std::filesystem::absolute(*file).string();
        }
    }
    return plan;
}

} // namespace splitpoint
