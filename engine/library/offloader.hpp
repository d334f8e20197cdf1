#pragma once

#include "engine/library/advisor.hpp"
#include "engine/library/call.hpp"
#include "engine/runtime/execute/host_memory.hpp"

namespace splitpoint::offload {

/// Computes a program's products on the devices of a policy, for one thread at a time.
///
/// The CPU's piece goes to the program's own BLAS. Ours may be the very same library, whose threads are not
/// ours to count or bind.
class Offloader {
public:
    using Opener = std::function<std::vector<kernels::Device>(const std::vector<BoardDevice>&)>;

    /// Who computes the CPU's piece.
    enum class Cpu { programs_blas, opened };

    /// `open` is asked for all devices at once, when the first is needed.
    Offloader(Board& board, Opener open, Cpu cpu = Cpu::programs_blas)
        : board_(board), open_(std::move(open)), cpu_kind_(cpu) {}

    /// It reports a device's failure on the board, and lets go of the devices.
    Reply perform(const BoardRule& rule, const Call& call);

    /// Why the latest call was not offloaded, as a clause.
    const std::string& trouble() const { return trouble_; }

    /// Opens the devices if need be, and throws if that fails.
    execute::Machine& machine();

private:
    void set_up(const BoardRule& rule, const kernels::Gemm& product);
    void open_devices();
    /// Emulated, if the rule says so and the unit is an accelerator that can.
    ops::gemm::Product product_for(const execute::Unit& unit, const BoardRule& rule,
                                   const kernels::Gemm& call, const kernels::HostOperands& host) const;
    void prepare(execute::Unit& unit, const BoardRule& rule, const kernels::Gemm& call);
    bool reserve_sum(std::int64_t bytes);
    void compute(const BoardRule& rule, const kernels::Gemm& product, const kernels::HostOperands& host);
    void count_emulated(const BoardRule& rule, const kernels::Gemm& product,
                        const execute::Execution& execution);
    void rebalance(const BoardRule& rule, const execute::Execution& execution);

    Board& board_;
    Opener open_;
    Cpu cpu_kind_;
    std::string trouble_;
    ProgramBlas blas_;
    double setup_s_ = 0;
    std::optional<std::size_t> cpu_;
    std::optional<execute::Machine> machine_;
    Advisor advisor_;
    std::set<int> native_only_; ///< The accelerators that have turned out unable to emulate.
    /// How much of its share the CPU has proved able to do in time.
    std::map<const BoardRule*, double> cpu_weights_;
    /// alpha A B, while C must stay as it was.
    std::optional<execute::HostMemory> sum_;
};

} // namespace splitpoint::offload
