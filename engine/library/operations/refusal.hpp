#pragma once

#include "engine/core/protocol/tally.hpp"

#include <stdexcept>

namespace splitpoint::offload {

/// Ends a call before it has changed anything, though the devices are sound. The text is a clause.
struct Refusal : std::runtime_error {
    Refusal(Fate why, const std::string& text, std::int64_t lapack_info = 0)
        : std::runtime_error(text), fate(why), info(lapack_info) {}

    Fate fate;
    std::int64_t info;
};

} // namespace splitpoint::offload
