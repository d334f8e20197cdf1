#pragma once

#include "engine/runtime/execute/station.hpp"
#include "engine/runtime/execute/thread_pool.hpp"
#include "kernels/api/backend.hpp"

namespace splitpoint::execute {

class HostMemory;
class Machine;

/// One of a machine's devices, opened: it has a processor or a station.
struct Unit {
    Machine& machine;
    int index; ///< Its position in the machine, and in the plan.
    kernels::DeviceInfo info;
    std::unique_ptr<kernels::Processor> processor;
    std::unique_ptr<Station> station;
    std::shared_ptr<kernels::ProcessorStreaming> streaming; ///< It has threads, which all parts share.
    std::shared_ptr<kernels::ProcessorEmulation> emulation; ///< Likewise.

    bool is_on_cpu_cores() const { return processor || info.shares_cpu_cores; }

    /// These throw Unsuitable if the device lacks it.
    void require(kernels::Precision precision) const;
    kernels::ProcessorStreaming& processor_streaming();
    kernels::ProcessorEmulation& processor_emulation();
};

struct Allowance {
    int usable_cores = 1;
    int threads = 1;                      ///< For the CPU's BLAS.
    std::int64_t device_memory_bytes = 0; ///< For each accelerator; 0 for all that it has.
    std::int64_t operand_bytes = 0;       ///< Host memory that the run has yet to allocate.
};

/// The cap on an accelerator's buffers, or 0 for none. A driver that takes them from the host's memory offers
/// much of that as its own, though the operands need it too, and so do all `host_sharers` such devices.
std::int64_t memory_cap(const kernels::DeviceInfo& device, const Allowance& allowance,
                        std::int64_t available_bytes, std::int64_t host_sharers);

/// Which cores do what. Empty lists leave the choice to the system.
struct CoreBinding {
    std::vector<Core> feeders; ///< One for each accelerator.
    std::vector<Core> workers; ///< For BLAS and staging threads.
};

/// Gives each accelerator's feeder a core that no other thread of ours may use, if the BLAS threads leave
/// enough. Under a CPU quota the cores belong to others too, so nothing is bound.
CoreBinding bind_cores(std::span<const Core> allowed, const Allowance& allowance, int accelerators);

/// The devices of a run, each with the thread that drives it.
class Machine {
public:
    Machine(std::vector<kernels::Device> devices, const Allowance& allowance);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;
    ~Machine();

    std::size_t size() const { return units_.size(); }
    Unit& operator[](std::size_t device) { return units_[device]; }
    auto begin() { return units_.begin(); }
    auto end() { return units_.end(); }

    int accelerators() const { return accelerators_; }
    int threads() const { return threads_; }

    /// Cores that BLAS threads and staging threads have between them.
    int worker_cores() const { return worker_cores_; }

    /// Thread i drives device i.
    ThreadPool& drivers() { return *drivers_; }

    /// For untimed work on whole matrices.
    ThreadPool& helpers() { return *helpers_; }

    /// Memory for the CPU's own use. It lasts until the next call.
    kernels::HostBuffer host_scratch(std::int64_t bytes);

    /// Lets go of all memory that was held for an earlier problem.
    void clear();

private:
    int accelerators_;
    int threads_;
    int worker_cores_;
    std::vector<Unit> units_;
    std::unique_ptr<HostMemory> scratch_;
    std::unique_ptr<ThreadPool> drivers_;
    std::unique_ptr<ThreadPool> helpers_;
};

} // namespace splitpoint::execute
