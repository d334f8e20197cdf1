#include "engine/schedule/chunk_queue.hpp"

#include <cmath>
#include <limits>

namespace splitpoint::schedule {
namespace {

/// A late slow device costs far more than an idle one, so its estimates are padded.
constexpr double caution = 1.2;

std::int64_t grid_line(std::int64_t index, std::int64_t cells, std::int64_t length) {
    const std::int64_t line = index * length / cells;
    return index < cells && length / cells >= 32 ? line / 8 * 8 : line;
}

} // namespace

ChunkQueue::ChunkQueue(std::int64_t rows, std::int64_t columns, int chunks, std::vector<Taker> takers)
    : rows_(rows), columns_(columns) {
    double least_skew = std::numeric_limits<double>::infinity();
    for (std::int64_t down = chunks; down >= 1; --down) {
        const double skew = std::abs(std::log(1.0 * rows / down * chunks / down / columns));
        if (chunks % down == 0 && skew < least_skew) {
            least_skew = skew;
            grid_rows_ = std::min(down, rows);
            grid_columns_ = std::min(chunks / down, columns);
        }
    }
    left_ = {0, grid_rows_ * grid_columns_};
    lead_ = std::ranges::min_element(takers, {}, &Taker::whole_s) - takers.begin();
    for (Taker& taker : takers) {
        states_.push_back({.taker = std::move(taker)});
    }
}

std::optional<Rect> ChunkQueue::claim(std::size_t device, double now_s) {
    const std::scoped_lock lock(mutex_);
    State& state = states_[device];
    if (!state.taker.pipelined && state.estimate_s > 0) {
        state.slowness = (now_s - state.claimed_at_s) / state.estimate_s;
        state.busy_until_s = now_s;
    }
    const bool leads = device == lead_;
    const bool alone = std::ranges::count_if(states_, &State::active) == 1;
    const double ready_s = std::max(now_s, state.busy_until_s);
    const double due = (finish_s(left_.size(), now_s, nullptr) - ready_s) * chunks_per_s(state);
    const auto quota =
        std::clamp<std::int64_t>(std::llround(due), 1, std::max<std::int64_t>(left_.size(), 1));

    // Claims shrink towards the end, but the lead's not below a row of the grid, where they turn inefficient.
    std::int64_t count =
        alone ? left_.size() : std::max(ceil_div(quota, 2), leads ? std::min(quota, grid_columns_) : 1);
    for (; count > 0 && !left_.empty(); count /= 2) {
        const Rect cells = cells_at(leads, count);
        const double estimate = estimate_s(state, cells, leads);
        const double seconds = estimate * state.slowness;
        if (leads ||
            ready_s + caution * seconds <= finish_s(left_.size() - cells.area() + 1, now_s, &state)) {
            (leads ? left_.begin : left_.end) += leads ? cells.area() : -cells.area();
            state.claimed_at_s = now_s;
            state.estimate_s = estimate;
            state.busy_until_s = ready_s + seconds;
            return elements_of(cells);
        }
    }
    state.active = false;
    return std::nullopt;
}

void ChunkQueue::abandon() {
    const std::scoped_lock lock(mutex_);
    left_.begin = left_.end;
}

double ChunkQueue::chunks_per_s(const State& state) const {
    return static_cast<double>(grid_rows_ * grid_columns_) / (state.taker.whole_s * state.slowness);
}

double ChunkQueue::finish_s(std::int64_t chunks, double now_s, const State* without) const {
    auto work = static_cast<double>(chunks);
    double rate = 0;
    for (const State& state : states_) {
        if (state.active && &state != without) {
            rate += chunks_per_s(state);
            work += chunks_per_s(state) * std::max(now_s, state.busy_until_s);
        }
    }
    return rate > 0 ? work / rate : now_s;
}

Rect ChunkQueue::cells_at(bool front, std::int64_t count) const {
    const std::int64_t width = grid_columns_;
    const std::int64_t edge = front ? left_.begin : left_.end;
    if (edge % width == 0 && count >= width) {
        const std::int64_t first = edge / width - (front ? 0 : count / width);
        return {{first, first + count / width}, {0, width}};
    }
    const std::int64_t row = (front ? edge : edge - 1) / width;
    const std::int64_t column = edge - row * width;
    return {{row, row + 1},
            front ? Range{column, std::min(width, column + count)}
                  : Range{std::max<std::int64_t>(0, column - count), column}};
}

Rect ChunkQueue::elements_of(const Rect& cells) const {
    return {{grid_line(cells.rows.begin, grid_rows_, rows_), grid_line(cells.rows.end, grid_rows_, rows_)},
            {grid_line(cells.columns.begin, grid_columns_, columns_),
             grid_line(cells.columns.end, grid_columns_, columns_)}};
}

double ChunkQueue::estimate_s(const State& state, const Rect& cells, bool leads) const {
    // A pipeline pays for filling once. The lead's filling is already part of its time for the whole.
    if (state.taker.pipelined && (leads || state.estimate_s > 0)) {
        return state.taker.whole_s * static_cast<double>(cells.area()) /
               static_cast<double>(grid_rows_ * grid_columns_);
    }
    return state.taker.seconds_for(elements_of(cells));
}

} // namespace splitpoint::schedule
