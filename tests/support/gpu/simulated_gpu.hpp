#pragma once

#include "kernels/api/backend.hpp"
#include "kernels/api/probes.hpp"

#include <atomic>
#include <limits>

namespace splitpoint::testing {

enum class ProbeFault {
    none,
    flipped_bit,   ///< In the output of the faulty probe.
    missing_round, ///< The faulty probe does one round too few.
    error,         ///< The faulty probe cannot be launched.
};

/// What a simulated GPU is like, what it does wrong, and what it has seen. A test may change it between
/// executions. A negative countdown never ends.
struct GpuState {
    std::uint64_t seed = 1; ///< Of the order in which its queues run. Read when the GPU is made.
    std::int64_t memory_bytes = 1 << 30;
    bool can_pin = true;
    std::int64_t most_registered_bytes = std::numeric_limits<std::int64_t>::max(); ///< In one call of `pin`.
    bool can_factor = true;
    bool has_integer_units = true;
    bool copies_both_ways = true;
    std::optional<kernels::SensorReading> sensors;
    /// It has probes only if it can borrow the CPU's. Its design is then that of an H100 at 1,980 MHz.
    std::shared_ptr<kernels::ProcessorProbes> cpu_probes;
    /// From this M x N x K on, `gemm` needs scratch memory, and leaves out its last term if `large_is_wrong`.
    std::int64_t least_large_product = std::numeric_limits<std::int64_t>::max();

    bool large_is_wrong = false;
    bool ignores_waits = false;
    bool cuts_uploads = false; ///< The last byte of each row over 64 KiB is left behind.
    bool cuts_downloads = false;
    ProbeFault probe_fault = ProbeFault::none;
    kernels::ProbeKernel faulty_probe = kernels::ProbeKernel::fma_f32;
    std::atomic<bool> out_of_memory = false;
    std::atomic<bool> drops_downloads = false;
    std::atomic<int> upload_delay_ms = 0;
    /// Counts copies, kernels and waits as they run. As on real devices, a failure shows only at a later
    /// event or `finish`.
    std::atomic<std::int64_t> commands_until_failure = -1;
    /// These count kernels as they are queued. A refused one throws at once.
    std::atomic<int> kernels_until_refused = -1;
    std::atomic<int> kernels_until_dropped = -1;

    std::atomic<std::int64_t> allocated_bytes = 0;
    std::atomic<std::int64_t> peak_bytes = 0;
    std::atomic<int> allocations = 0;
    std::atomic<int> registrations = 0; ///< Calls of `pin`.
    std::atomic<int> conversions = 0;   ///< Of panels to residues.
};

/// A discrete accelerator with every precision and kit, which computes by the serial references. It runs a
/// command only when someone asks after one, and then lets any queue lag far behind, so that a missing wait
/// gives a wrong result. Several threads may use it at once. `state` must outlive it.
kernels::Device make_simulated_gpu(const std::string& id, GpuState& state);

} // namespace splitpoint::testing
