#include "engine/ops/gemm/planner/costs.hpp"

#include "engine/runtime/schedule/simulator.hpp"
#include "kernels/api/moduli.hpp"

namespace splitpoint::ops::gemm {
namespace {

/// A survey is charged with its panel's conversion.
double emulated_step_s(const kernels::EmulatedCall& call, const Costs& costs) {
    const Gemm& product = call.product;
    const double planes =
        kernels::usual_moduli(product.precision, product.k, call.accuracy) * element_parts(product.precision);
    const auto element = static_cast<double>(kernels::element_bytes(product.precision));
    if (call.surveys()) {
        const double lines = call.step == kernels::EmulationStep::survey_a ? product.m : product.n;
        return 2 * costs.command_s + lines * product.k * (2 * element + planes) / costs.memory_bytes_per_s;
    }
    return 2 * costs.command_s +
           planes * effective_flops(product.m, product.n, product.k, costs.waste) / costs.integer_ops_per_s +
           (4 * planes + element) * product.m * product.n / costs.memory_bytes_per_s;
}

} // namespace

double waste_between(const Gemm& small, const Gemm& large, double time_ratio) {
    const auto ratio_with = [&](double waste) {
        return effective_flops(large.m, large.n, large.k, waste) /
               effective_flops(small.m, small.n, small.k, waste);
    };
    // More waste brings the two times closer. A tenth is as fine as timings can tell.
    int tenths = 10;
    while (tenths / 10.0 > least_waste && ratio_with((tenths - 0.5) / 10) < time_ratio) {
        --tenths;
    }
    return tenths / 10.0;
}

double seconds_alone(const schedule::Task& task, const Costs& costs) {
    if (const auto* call = std::get_if<Gemm>(&task.command)) {
        const bool is_mapped = task.c.store == schedule::mapped_store;
        return costs.command_s + effective_flops(call->m, call->n, call->k, costs.waste) / costs.flops_per_s +
               (is_mapped ? schedule::result_bytes(*call) / costs.download_bytes_per_s : 0);
    }
    if (const auto* call = std::get_if<kernels::EmulatedCall>(&task.command)) {
        return emulated_step_s(*call, costs);
    }
    const auto& lines = std::get<schedule::Lines>(task.command);
    return costs.command_s + (lines.length != task.a.stride ? lines.count * costs.row_s : 0) +
           task.amount() /
               (task.activity == Activity::upload ? costs.upload_bytes_per_s : costs.download_bytes_per_s);
}

double simulate(const schedule::Graph& graph, const Costs& costs) {
    return costs.fixed_s + schedule::simulate(graph,
                                              [&](int task) { return seconds_alone(graph[task], costs); },
                                              {costs.duplex, costs.command_s});
}

} // namespace splitpoint::ops::gemm
