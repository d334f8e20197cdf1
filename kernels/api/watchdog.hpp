#pragma once

#include "kernels/api/dense.hpp"
#include "kernels/api/streaming.hpp"

#include <functional>

namespace splitpoint::kernels {

/// Floating-point operations that a compute unit does in a cycle, on the slowest device of its kind.
struct UnitRates {
    double f32 = 0; ///< Also of the narrower precisions.
    double f64 = 0;
};

/// A driver that also serves a display ends any kernel that runs for a few seconds, and the process's use of
/// the device with it. This cuts a call into pieces that each take about half a second at most.
class Watchdog {
public:
    /// For a device that has none: no call is cut.
    Watchdog() = default;
    Watchdog(int compute_units, int clock_mhz, UnitRates rates);

    /// Whether the product can be one launch.
    bool allows(const Gemm& call) const;

    /// Calls `launch(call, operands)` for each piece. They must run in that order.
    template <class Call, class Launch>
    void cut(const Call& call, const DeviceOperands& operands, const Launch& launch) const {
        if (compute_units_ == 0) {
            launch(call, operands);
        } else {
            divide(call, operands, std::cref(launch));
        }
    }

private:
    template <class Call>
    using Sink = std::function<void(const Call&, const DeviceOperands&)>;

    void divide(const Gemm& call, const DeviceOperands& operands, const Sink<Gemm>& launch) const;

    /// Into runs of a batch, of a solve's right-hand sides, or of a symmetric product's terms. One ordinary
    /// product is left to Queue::gemm.
    void divide(const DenseCall& call, const DeviceOperands& operands, const Sink<DenseCall>& launch) const;

    /// Only chains are cut: the other operations take no longer than a few passes over the device's memory.
    /// A later piece of `stepping` has the same `b` and `c`.
    void divide(const StreamCall& call, const DeviceOperands& operands, const Sink<StreamCall>& launch) const;

    /// How many things of `flops` operations each fit in one launch; at least one.
    std::int64_t fitting(double flops, Precision precision) const;
    double most_flops(Precision precision) const;

    int compute_units_ = 0;
    double cycles_ = 0; ///< Of all compute units in one launch.
    UnitRates rates_;
};

} // namespace splitpoint::kernels
