#pragma once

#include "engine/library/api/include/splitpoint.h"
#include "engine/library/guest.hpp"

#include <stdexcept>
#include <string_view>

/// What a thread can learn of its last calls.
namespace splitpoint::library {

/// What a function of the C API returns in place of 0, and why.
struct Failure : std::runtime_error {
    Failure(int returned, const std::string& cause) : std::runtime_error(cause), status(returned) {}

    int status;
};

void note_devices(std::string_view devices, std::string_view reason) noexcept;

/// Inside a handler: notes the exception as the function's error, and gives its status.
int note_failure(const char* function) noexcept;

/// The body of a function of the C API.
int guarded(const char* function, auto body) noexcept {
    const offload::KeptThreadState kept;
    try {
        body();
        return 0;
    } catch (...) {
        return note_failure(function);
    }
}

/// A text that a thread keeps. It has no destructor, as a program's exit handlers may still call.
class KeptText {
public:
    const char* set(std::string_view text) noexcept {
        letters_[text.copy(letters_.data(), letters_.size() - 1)] = '\0';
        return get();
    }

    const char* get() const noexcept { return letters_.data(); }

private:
    std::array<char, 1024> letters_{};
};

} // namespace splitpoint::library
