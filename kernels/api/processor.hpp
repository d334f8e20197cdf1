#pragma once

#include "kernels/api/gemm.hpp"

#include <memory>

namespace splitpoint::kernels {

class ProcessorDense;
class ProcessorEmulation;
class ProcessorProbes;
class ProcessorStreaming;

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

    /// Kernels beyond GEMM, each kit with a header of its own. Null where the back end lacks the kit. A kit
    /// must not outlive its device.
    virtual std::shared_ptr<ProcessorProbes> make_probes() { return nullptr; }
    virtual std::shared_ptr<ProcessorStreaming> make_streaming() { return nullptr; }
    virtual std::shared_ptr<ProcessorDense> make_dense() { return nullptr; }
    virtual std::shared_ptr<ProcessorEmulation> make_emulation() { return nullptr; }
};

} // namespace splitpoint::kernels
