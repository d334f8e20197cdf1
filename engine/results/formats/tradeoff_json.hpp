#pragma once

#include "engine/core/protocol/json.hpp"

namespace splitpoint::formats {

/// The answer of each study of time against error.
Json tradeoffs_json(const Run& run);

} // namespace splitpoint::formats
