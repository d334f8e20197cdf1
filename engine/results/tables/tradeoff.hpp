#pragma once

#include "engine/core/types/run.hpp"
#include "engine/results/tables/table.hpp"

namespace splitpoint::tables {

/// Time against error: a row for each alternative of each size. It has no rows if the run has no such study.
Table tradeoff_table(const Run& run);

/// For a page: without the device, the interval and the relative error.
Table brief_tradeoff_table(const Run& run);

/// What its errors mean, in a sentence.
inline constexpr const char* tradeoff_caption =
    "An element error is the largest in a sample of the result, as a fraction of |A||B|.";

} // namespace splitpoint::tables
