#pragma once

#include "engine/core/types/point.hpp"

#include <optional>
#include <vector>

namespace splitpoint {

/// One device's calibrated costs. A CPU has no transfer rates.
struct DeviceCost {
    double gflops = 0;
    double upload_bytes_per_s = 0;
    double download_bytes_per_s = 0;
    double fixed_s = 0;

    bool operator==(const DeviceCost&) const = default;
};

struct Prediction {
    double share = 0;
    double seconds = 0;

    bool operator==(const Prediction&) const = default;
};

/// The cost model of the static split between two devices.
struct Model {
    std::vector<DeviceCost> devices;
    std::vector<Prediction> curve; ///< By rising share from 0 to 1, dense enough for straight lines between.

    bool operator==(const Model&) const = default;
};

struct ReuseStep {
    int products = 0;
    double seconds = 0; ///< Median time to upload B once and then compute that many products with it.

    bool operator==(const ReuseStep&) const = default;
};

/// Products that share one uploaded operand, on an accelerator alone.
struct Reuse {
    int device = 0;      ///< Position in Plan::devices.
    double upload_s = 0; ///< B alone.
    std::vector<ReuseStep> steps;
    double uploading_each_time_s = 0; ///< One product that uploads B for itself.
    std::optional<double> cpu_s;      ///< One product on the CPU alone, if the plan has the CPU.

    bool operator==(const Reuse&) const = default;
};

/// One way to compute a product, with its time and its measured errors.
struct Alternative {
    Precision precision = Precision::f64; ///< A lower one than the run's gets the same operands, rounded.
    Method method = Method::native;
    double accuracy = 0; ///< What emulation was asked for; 0 for that of native arithmetic.
    int moduli = 0;      ///< 0 unless something was emulated.
    Timing timing;
    /// Both are of a sample of the elements, against a reference in higher precision.
    double error = 0;         ///< Relative, in the 2-norm.
    double element_error = 0; ///< The largest, as a fraction of that element of |A||B|.

    bool operator==(const Alternative&) const = default;
};

/// Time against error, on one device alone.
struct Tradeoff {
    int device = 0; ///< Position in Plan::devices.
    std::vector<Alternative> alternatives;

    bool operator==(const Tradeoff&) const = default;
};

/// What a run learned about one size, beside its points. A later study of a size replaces the earlier one.
struct Study {
    Shape shape;
    std::optional<Model> model;
    std::optional<Reuse> reuse;
    std::optional<Tradeoff> tradeoff;

    bool operator==(const Study&) const = default;
};

} // namespace splitpoint
