#include "engine/library/multiplier.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/types/emulated.hpp"
#include "engine/ops/gemm/planner/partition.hpp"

namespace splitpoint::offload {
namespace {

constexpr double least_cpu_weight = 0.01;
constexpr double tolerated_imbalance = 1.25;

} // namespace

Multiplier::Multiplier(Board& board, execute::Machine& machine) : board_(board), machine_(machine) {
    for (const execute::Unit& unit : machine) {
        if (unit.processor) {
            cpu_ = unit.index;
        }
    }
}

ops::gemm::Product Multiplier::product_for(const execute::Unit& unit, const BoardRule& rule,
                                           const kernels::Gemm& call,
                                           const kernels::HostOperands& host) const {
    if (!rule.emulates || unit.processor || native_only_.contains(unit.index)) {
        return {call, host};
    }
    return {call, host, ops::gemm::Emulation{rule.accuracy, !board_.orders.fixed_shares}};
}

void Multiplier::prepare(execute::Unit& unit, const BoardRule& rule, const kernels::Gemm& call) {
    const ops::gemm::Product product = product_for(unit, rule, call, {});
    try {
        advisor_.prepare(unit, product);
    } catch (const Unsuitable& lack) {
        if (!product.emulation) {
            throw;
        }
        advisor_.prepare(unit, {call});
        native_only_.insert(unit.index);
        board_.no_emulation.say(printable(lack.what()).c_str(), "native arithmetic there");
    }
}

void Multiplier::multiply(const BoardRule& rule, std::vector<double> shares, std::span<double> flops_done,
                          const kernels::Gemm& product, const kernels::HostOperands& host) {
    if (cpu_) {
        shares[*cpu_] *= cpu_weights_.try_emplace(&rule, 1).first->second;
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    std::ranges::transform(shares, shares.begin(), [total](double share) { return share / total; });

    const std::vector<schedule::Region> regions =
        ops::gemm::divide_result(product.m, product.n, shares, cpu_);
    std::vector<std::unique_ptr<execute::Part>> parts(regions.size());
    for (execute::Unit& unit : machine_) {
        if (const schedule::Region& region = regions[unit.index]; region.area() > 0) {
            flops_done[unit.index] += gemm_flops({region.area(), 1, product.k}, product.precision);
            const ops::gemm::Product whole = product_for(unit, rule, product, host);
            parts[unit.index] =
                unit.processor ? processor_part(unit, whole, machine_.threads(), region)
                               : accelerator_part(unit, whole, advisor_.assign(unit, whole, region), region);
        }
    }
    const execute::Execution execution = execute::launch(machine_, parts, execute::Purpose::sample);
    count_emulated(rule, product, execution);
    rebalance(rule, execution);
}

void Multiplier::count_emulated(const BoardRule& rule, const kernels::Gemm& product,
                                const execute::Execution& execution) {
    Point point;
    point.work = execution.work;
    if (const auto emulated = emulated_in(point); emulated && emulated->fraction > 0) {
        board_.emulated.add(emulated->fraction * schedule::flops_of(product));
        board_.emulated_accuracy = std::max(board_.emulated_accuracy.load(), rule.accuracy);
    }
}

/// The share was measured with our OpenBLAS, and the program's BLAS may be many times slower.
void Multiplier::rebalance(const BoardRule& rule, const execute::Execution& execution) {
    if (!cpu_ || board_.orders.fixed_shares || execution.work[*cpu_].share == 0) {
        return;
    }
    double others_s = 0;
    for (std::size_t device = 0; device < execution.work.size(); ++device) {
        others_s = device == cpu_ ? others_s : std::max(others_s, execution.work[device].finish_s);
    }
    const double lateness = execution.work[*cpu_].finish_s / others_s;
    if (others_s > 0 && (lateness > tolerated_imbalance || lateness < 1 / tolerated_imbalance)) {
        double& weight = cpu_weights_[&rule];
        weight = std::clamp(weight / lateness, least_cpu_weight, 1.0);
    }
}

} // namespace splitpoint::offload
