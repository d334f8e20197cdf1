#include "app/session/last_words.hpp"

#include "app/session/remote.hpp"
#include "engine/plan/format.hpp"
#include "engine/plan/text.hpp"

namespace splitpoint {

void LastWords::note(std::string_view text) {
    constexpr std::size_t kept_bytes = 400;
    tail_ += text;
    if (const auto found = tail_.rfind(worker_found_line); found != std::string::npos) {
        tail_.erase(0, found + worker_found_line.size());
        saw_worker_found_ = true;
    }
    if (tail_.size() > kept_bytes) {
        tail_.replace(0, tail_.size() - kept_bytes + 3, "...");
    }
}

std::string LastWords::text() const {
    return printable(trimmed(tail_));
}

std::string LastWords::last_line() const {
    const std::string_view lines = trimmed(tail_);
    return printable(lines.substr(lines.rfind('\n') + 1));
}

} // namespace splitpoint
