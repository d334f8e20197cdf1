#pragma once

#include "kernels/api/gemm.hpp"

namespace splitpoint::kernels {

/// The CPU: it works on host memory in place, and a call returns when the work is done.
class Processor {
public:
    virtual ~Processor() = default;

    /// Threads for later calls, the caller included. New threads inherit the caller's CPU affinity.
    virtual void set_threads(int threads) = 0;

    /// Allocates what `gemm` needs for calls up to this size, so that `gemm` need not.
    virtual void prepare(const Gemm& call) = 0;

    virtual void gemm(const Gemm& call, const HostOperands& operands) = 0;

    /// The arithmetic really used for matrices of `precision`.
    virtual Precision computes_in(Precision precision) const = 0;
};

} // namespace splitpoint::kernels
