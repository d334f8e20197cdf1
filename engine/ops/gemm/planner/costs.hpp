#pragma once

#include "engine/ops/gemm/planner/recipe.hpp"

namespace splitpoint::ops::gemm {

/// What an accelerator's commands cost, for one precision and one way of reaching host memory.
struct Costs {
    double flops_per_s = 0; ///< Of `effective_flops`, which counts a complex multiply-add as a real one.
    double upload_bytes_per_s = 0;
    double download_bytes_per_s = 0;
    double duplex = 1;    ///< The fraction of its rate that each direction keeps while both run.
    double row_s = 0;     ///< The delay at each row of a strided copy. It differs twentyfold between hosts.
    double command_s = 0; ///< The least that a command takes.
    double fixed_s = 0;   ///< Once for each execution.
    double waste = 1;     ///< See `effective_flops`.
    /// These two are for emulation only: the rate of int8 products, in `effective_flops`, and that at which
    /// panels are converted and tiles rebuilt, in the bytes that they read and write.
    double integer_ops_per_s = 0;
    double memory_bytes_per_s = 0;
};

inline constexpr double least_waste = 0.1;

/// Operations plus the work that a thin block wastes on partly filled tiles and on passing over C. GPU
/// libraries behave as if every dimension were that much longer. `waste` is 1 for a large, fast card, and
/// less for one with few multiprocessors to fill, or with memory to spare.
inline double effective_flops(double m, double n, double k, double waste) {
    return 2 * (m + 64 * waste) * (n + 64 * waste) * (k + 96 * waste);
}

/// The `waste`, from `least_waste` to 1, with which `large` takes `time_ratio` times as long as `small`.
double waste_between(const Gemm& small, const Gemm& large, double time_ratio);

/// A threaded BLAS packs its operands and synchronises as if its piece were this much wider and higher.
inline double packed_area(const Rect& rect, int threads) {
    const double edge = 12.0 * std::min(threads, 32);
    return (rect.rows.size() + edge) * (rect.columns.size() + edge);
}

/// A task's duration when nothing else runs.
double seconds_alone(const schedule::Task& task, const Costs& costs);

double simulate(const schedule::Graph& graph, const Costs& costs);

} // namespace splitpoint::ops::gemm
