#pragma once

#include "engine/core/statistics/statistics.hpp"
#include "engine/core/types/run.hpp"

namespace splitpoint::analysis {

/// What a study of time against error advises. It points into its run.
struct TradeoffAnswer {
    Shape shape;
    const Tradeoff* tradeoff = nullptr;
    const Alternative* native = nullptr; ///< In the run's own precision; never null.
    /// The element error that is wanted: the plan's accuracy, or else the native one.
    double limit = 0;
    /// Null if nothing is that accurate. Native arithmetic stays unless something is clearly faster.
    const Alternative* fastest = nullptr;
    bool is_promised = false;  ///< Its error has that bound on any operands, and was not just seen on these.
    std::optional<Ratio> gain; ///< Of `fastest` over `native`, if it is another.
    std::string sentence;      ///< Without its full stop.
    std::string detail;        ///< Whole sentences, or empty.
};

/// Absent if the size has no such study.
std::optional<TradeoffAnswer> tradeoff_answer(const Run& run, const Shape& shape);

/// By rising work.
std::vector<TradeoffAnswer> tradeoff_answers(const Run& run);

/// The sentence and its detail; empty if the size has no such study.
std::string tradeoff_text(const Run& run, const Shape& shape);

/// It broke its bound or failed its check, and so has no time.
bool is_wrong(const Alternative& alternative);

/// Emulation could not promise its accuracy for any part of these operands, so all of it ran natively.
bool was_declined(const Alternative& alternative);

} // namespace splitpoint::analysis
