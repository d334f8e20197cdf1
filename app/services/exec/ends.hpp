#pragma once

#include "engine/core/policy/policy.hpp"

/// What a stored run says of the CPU alone and of an accelerator alone, as a program would find them.
namespace splitpoint::exec {

/// A generous allowance for waking the engine's threads, which a measured time leaves out.
inline constexpr double handover_s = 2e-4;
/// About one thread's memcpy: what a time in pinned memory is charged for the program's pageable operands.
inline constexpr double staging_bytes_per_s = 8e9;

/// For the copies that the engine keeps of what a call overwrites. It has none of a product's.
double copying_seconds(const Plan& plan, const Shape& size, const Hardware& hardware);

/// A point's time, with what a program would pay for copies on top of it.
double program_seconds(const Run& run, const Point& point);

/// Of one size of a run.
struct Ends {
    offload::Likeness like;
    std::optional<double> cpu_s;  ///< The least that was measured, or else the model's.
    const Point* alone = nullptr; ///< The fastest accelerator alone; null if none was measured so.
    double alone_s = 0;           ///< Its program_seconds.

    /// Of offloading to that accelerator; 0 if an end is missing.
    [[nodiscard]] double gain() const;
};

/// Nothing if no call of a program is like that size of the run.
std::optional<Ends> ends_of(const Run& run, const Shape& size);

} // namespace splitpoint::exec
