#include "engine/library/api/route.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/library/api/engine.hpp"
#include "engine/library/api/report.hpp"
#include "engine/library/api/shared_cpu.hpp"
#include "kernels/api/device_id.hpp"

#include <fmt/core.h>

#include <numeric>

namespace splitpoint::library {
namespace {

using offload::Call;
using offload::Fate;
using offload::Op;
using offload::Operation;

/// `cpu 25%, cuda:0 75%`
std::string division_of(const offload::Orders& orders, std::span<const double> amounts) {
    const double total = std::accumulate(amounts.begin(), amounts.end(), 0.0);
    std::vector<std::string> parts;
    for (std::size_t device = 0; device < orders.device_count; ++device) {
        if (const double share = amounts[device] / total; share > 0) {
            parts.push_back(orders.devices.at(device).id.data() +
                            (share < 1 ? " " + format_share(share) : ""));
        }
    }
    return joined(parts);
}

std::string grounds_of(const Choice& choice, const offload::BoardRule& rule) {
    if (choice.is_split) {
        return "the explicit split";
    }
    return rule.run == 0 ? "a rule of the policy"
                         : fmt::format("a rule of the policy, from run {}", rule.run);
}

Failure breakdown_of(const Call& call, std::int64_t info, int position_of_a) {
    const auto status = static_cast<int>(info);
    if (info <= 0) {
        return {-position_of_a, fmt::format("a (argument {}) holds NaN or infinity", position_of_a)};
    }
    if (call.operation == Operation::potrf || call.operation == Operation::posv) {
        return {status, fmt::format("the leading minor of order {} is not positive definite", info)};
    }
    if (call.operation == Operation::eigh || call.operation == Operation::svd) {
        return {status, "the iteration did not converge"};
    }
    return {status, fmt::format("the matrix is singular: pivot {} is exactly 0", info)};
}

Failure failure_of(const Outcome& outcome) {
    return {outcome.reply.fate == Fate::no_memory ? SPLITPOINT_ERROR_MEMORY : SPLITPOINT_ERROR_DEVICE,
            outcome.trouble};
}

/// On the caller's thread and in place, so that it waits neither for the engine nor for other callers.
void multiply_on_cpu(const Call& call) {
    if (shared_processor() == nullptr) {
        run_on_engine([] { open_shared_cpu(); });
    }
    const auto [m, n, k] = call.shape;
    shared_processor()->gemm(
        {call.precision, m, n, k, call.op_a != Op::none, call.op_b != Op::none, call.alpha, call.beta,
         call.op_a == Op::conjugate, call.op_b == Op::conjugate},
        {{call.a.data, call.a.stride}, {call.b.data, call.b.stride}, {call.c.data, call.c.stride}});
}

void make_on_cpu(const Call& call, std::string_view reason, int position_of_a) {
    note_devices(kernels::cpu_id, reason);
    if (call.operation == Operation::gemm) {
        multiply_on_cpu(call);
    } else if (const Outcome outcome = perform_on_cpu(call); outcome.reply.fate == Fate::doubtful) {
        throw breakdown_of(call, outcome.reply.info, position_of_a);
    } else if (outcome.reply.fate != Fate::offloaded) {
        throw failure_of(outcome);
    }
}

} // namespace

void make_call(const Call& call, int position_of_a) {
    const offload::Likeness like = call.likeness();
    const SharedChoice choice = threshold().is_above(like) ? nullptr : chosen();
    const offload::BoardRule* rule = choice ? choice->rule_for(call.precision, like) : nullptr;
    if (rule == nullptr) {
        return make_on_cpu(call, threshold().reason, position_of_a);
    }
    if (!rule->offloads) {
        return make_on_cpu(call, grounds_of(*choice, *rule), position_of_a);
    }
    const Outcome outcome = perform(*choice, *rule, call);
    if (outcome.reply.fate == Fate::offloaded) {
        note_devices(division_of(choice->orders, outcome.flops_done) + (outcome.emulated ? ", emulated" : ""),
                     grounds_of(*choice, *rule));
    } else if (choice->is_split && outcome.reply.fate != Fate::doubtful) {
        throw failure_of(outcome);
    } else {
        make_on_cpu(
            call,
            fmt::format("in place of {}: {}", division_of(choice->orders, rule->shares), outcome.trouble),
            position_of_a);
    }
}

} // namespace splitpoint::library
