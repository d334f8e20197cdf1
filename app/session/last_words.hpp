#pragma once

#include <string>
#include <string_view>

namespace splitpoint {

/// The end of what a worker, or the programs that lead to it, wrote beside the protocol.
class LastWords {
public:
    /// What came before worker_found_line is a login's banner, and is dropped.
    void note(std::string_view text);

    [[nodiscard]] bool saw_worker_found() const { return saw_worker_found_; }

    /// Both are printable.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string last_line() const;

private:
    std::string tail_;
    bool saw_worker_found_ = false;
};

} // namespace splitpoint
