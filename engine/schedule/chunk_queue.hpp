#pragma once

#include "engine/schedule/geometry.hpp"

#include <functional>
#include <mutex>
#include <optional>
#include <vector>

namespace splitpoint::schedule {

/// What the queue knows of one device's speed.
struct Taker {
    double whole_s = 0; ///< For all of C alone.
    /// For one rectangle with nothing in place. A small one costs more than its part of `whole_s`.
    std::function<double(const Rect&)> seconds_for;
    bool pipelined = false; ///< It asks for more before it has finished, and keeps operands between claims.
};

/// The shared queue of dynamic scheduling: C as a grid of chunks, in reading order.
///
/// The fastest device takes from the front and the others from the back, so that each works on neighbouring
/// chunks. A claim is about half of what the device should still get, as one rectangle. Thread-safe.
class ChunkQueue {
public:
    ChunkQueue(std::int64_t rows, std::int64_t columns, int chunks, std::vector<Taker> takers);

    /// `now_s` counts from the common start. Nothing means that this device is done: the queue is empty, or
    /// even one more chunk would make it finish after the others would have.
    std::optional<Rect> claim(std::size_t device, double now_s);

    /// Empties the queue, after a device has failed.
    void abandon();

private:
    struct State {
        Taker taker;
        double busy_until_s = 0;
        double claimed_at_s = 0;
        double estimate_s = 0; ///< Of its latest claim.
        double slowness = 1;   ///< Observed against estimated.
        bool active = true;
    };

    double chunks_per_s(const State& state) const;
    /// When the active devices, less `without`, would finish `chunks` more between them.
    double finish_s(std::int64_t chunks, double now_s, const State* without) const;
    /// At most `count` chunks at one end of the queue, as a rectangle of the grid.
    Rect cells_at(bool front, std::int64_t count) const;
    Rect elements_of(const Rect& cells) const;
    double estimate_s(const State& state, const Rect& cells, bool leads) const;

    std::int64_t rows_;
    std::int64_t columns_;
    std::int64_t grid_rows_ = 1;
    std::int64_t grid_columns_ = 1;
    std::size_t lead_ = 0;
    std::mutex mutex_;
    Range left_;
    std::vector<State> states_;
};

} // namespace splitpoint::schedule
