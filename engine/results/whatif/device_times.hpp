#pragma once

#include "engine/core/plan/workloads/kind.hpp"
#include "engine/runtime/schedule/simulator.hpp"

#include <limits>
#include <optional>

/// How long one device takes for its part of a problem, from its rates alone.
namespace splitpoint::whatif {

/// One size of a plan's workload.
struct SizedWork {
    /// Throws InputError for an unknown workload.
    SizedWork(const Plan& plan, const Shape& size);

    /// If every operand and the result are touched once.
    [[nodiscard]] double bytes() const { return input_bytes + output_bytes; }
    bool operator==(const SizedWork&) const = default;

    Shape shape;
    double flops = 0;
    double input_bytes = 0;
    double output_bytes = 0;
    bool resident = false;
    Precision precision = Precision::f64;
    /// GEMM has schedules that can be simulated. Other work is taken for a pipeline of even pieces.
    bool is_product = false;
    /// GEMM runs near the arithmetic peak and streams near the bandwidth. Other work waits for its own
    /// results.
    bool nears_peak = false;
    Overflow overflow = Overflow::streams;
    bool indivisible = false; ///< It runs whole on one device, between its copies.
    bool transpose_a = false;
    bool transpose_b = false;
    bool reads_result = false;
    std::int64_t pivots = 0;         ///< That are searched for one after the other.
    std::optional<double> emulation; ///< The accuracy at which a card emulates it; absent if that is native.
};

/// The int8 operations that emulate a product of random numbers.
double integer_ops(const SizedWork& sized);

inline constexpr double unknown_peak = std::numeric_limits<double>::infinity();

/// What a card cannot pass.
struct Peaks {
    double gflops = unknown_peak;
    double upload_bytes_per_s = unknown_peak;
    double download_bytes_per_s = unknown_peak;
};

struct CpuCost {
    double gflops = 0;
    double fixed_s = 0;
    int threads = 1;
    double peak_gflops_per_thread = unknown_peak;
    int peak_threads = 1; ///< Fewer threads than these may each be faster.
};

struct CardCost {
    /// On resident data; of a product, what a very large one reaches; of emulation, its int8 products.
    double gflops = 0;
    double upload_bytes_per_s = 0;
    double download_bytes_per_s = 0;
    double duplex =
        schedule::usual_duplex; ///< The fraction of its rate that each direction keeps while both run.
    double fixed_s = 1e-5;      ///< Of a factorization, mostly its panels, which follow one another.
    std::int64_t memory_bytes = 0;
    /// A GPU is slower on small blocks, which leave its tiles partly empty. The CPU's own cores are not.
    bool wastes_tiles = true;
    double waste = 1; ///< As ops::gemm::effective_flops has it.
    double peak_gflops = unknown_peak;
    double ops_per_byte = 500; ///< Of emulation: the int8 operations in the time that it converts one byte.

    bool operator==(const CardCost&) const = default;
};

/// The CardCost::waste of a card that has this fraction of another's multiprocessors.
double waste_of_part(double waste, double fraction);

/// The CardCost::gflops of a card that computes the whole task at this rate.
double sustained_gflops(const SizedWork& sized, double gflops, double fixed_s, double waste);

/// Calibrations are short and noisy, and a thin product overstates what a large one reaches.
CardCost held_under(const Peaks& peaks, const SizedWork& calibrated_on, CardCost cost);

/// With `threads` that together are `speedup` times as fast as those that were measured.
double cpu_seconds(const SizedWork& sized, const CpuCost& cost, double fraction, int threads, double speedup);

struct CardTime {
    double seconds = 0;
    double computing_s = 0;    ///< Of `seconds`, the time that its compute units are busy,
    double transferring_s = 0; ///< and that of the busier direction of its link.
    bool out_of_core = false;
};

/// For `count` such cards that divide the fraction evenly. Nothing if it does not fit their memory.
std::optional<CardTime> card_time(const SizedWork& sized, const CardCost& cost, double fraction, int count);

/// The card that takes as long for the fraction as was measured. A delay is charged to what caused it, so
/// that a slow link does not also slow an imagined card that is limited by computing.
CardCost fitted_to(const SizedWork& sized, CardCost cost, double fraction, double seconds);

} // namespace splitpoint::whatif
