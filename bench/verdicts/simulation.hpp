#pragma once

#include <cstdint>

/// Sweeps of curves whose truth is known, judged by the product's own verdicts.
namespace splitpoint::simulation {

enum class CurveShape { flat, valley, sawtooth };

struct Scenario {
    CurveShape curve = CurveShape::flat;
    double gain = 1;     ///< Of the best split over the best single device. Flat curves have none.
    double noise = 0.05; ///< Log-normal, and one sample in twenty is also delayed by up to ten times that.
    int samples = 10;
    bool confirm = true; ///< As the worker does, unless the run is stopped first.
};

/// Fractions of the trials.
struct Outcome {
    double split = 0;
    double single = 0;
    double unclear = 0;
};

/// Each trial is a sweep of 17 shares.
Outcome simulate(const Scenario& scenario, int trials, std::uint64_t seed);

} // namespace splitpoint::simulation
