#pragma once

#include "engine/core/protocol/board.hpp"
#include "engine/library/advisor.hpp"

namespace splitpoint::offload {

/// Divides a stream of products among a machine's devices.
class Multiplier {
public:
    Multiplier(Board& board, execute::Machine& machine);

    /// Calibrates and checks an accelerator, unless that has been done for such a product.
    void prepare(execute::Unit& unit, const BoardRule& rule, const kernels::Gemm& call);

    /// After `prepare` for each accelerator with a share. Adds each device's piece to `flops_done`.
    void multiply(const BoardRule& rule, std::vector<double> shares, std::span<double> flops_done,
                  const kernels::Gemm& product, const kernels::HostOperands& host);

private:
    /// Emulated, if the rule says so and the unit is an accelerator that can.
    ops::gemm::Product product_for(const execute::Unit& unit, const BoardRule& rule,
                                   const kernels::Gemm& call, const kernels::HostOperands& host) const;
    void count_emulated(const BoardRule& rule, const kernels::Gemm& product,
                        const execute::Execution& execution);
    void rebalance(const BoardRule& rule, const execute::Execution& execution);

    Board& board_;
    execute::Machine& machine_;
    std::optional<std::size_t> cpu_;
    Advisor advisor_;
    std::set<int> native_only_; ///< The accelerators that have turned out unable to emulate.
    /// How much of its share the CPU has proved able to do in time.
    std::map<const BoardRule*, double> cpu_weights_;
};

} // namespace splitpoint::offload
