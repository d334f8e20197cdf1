#include "app/services/exec/reasons.hpp"

#include "engine/core/text/names.hpp"
#include "engine/results/profile/account.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::exec {

bool is_unmeasured(const offload::Orders& orders, const CallGroup& calls) {
    constexpr double far_more_work = 4;
    const offload::BoardRule* rule = orders.rule_reached(calls.precision, {.size = calls.shape});
    return rule == nullptr || (!rule->offloads && gemm_flops(calls.shape) > far_more_work * rule->flops);
}

std::string why_not_sent(const offload::Orders& orders, const CallGroup& calls) {
    if (!profiles::is_taken(calls)) {
        return not_taken_reason;
    }
    if (calls.flops == 0) {
        return idle_reason;
    }
    if (orders.rule_count == 0) {
        return "no policy offloads anything";
    }
    if (std::ranges::count(std::span(orders.rules.data(), orders.rule_count), calls.precision,
                           &offload::BoardRule::precision) == 0) {
        return fmt::format("no size has been measured in {}", name_of(calls.precision));
    }
    if (calls.shape == Shape()) {
        return "their shapes were too many to keep";
    }
    const offload::BoardRule* rule = orders.rule_reached(calls.precision, {.size = calls.shape});
    if (rule == nullptr) {
        return "smaller or thinner than any measured size";
    }
    if (is_unmeasured(orders, calls)) {
        return "the nearest measured size is far smaller, and gained too little";
    }
    return rule->offloads ? "" : "offloading gained too little at such a size";
}

std::string reason_of(offload::Fate fate, const offload::Orders& orders, const CallGroup& calls) {
    using enum offload::Fate;
    switch (fate) {
    case offloaded:
        return "";
    case idle:
        return idle_reason;
    case device_failed:
        return "the device failed";
    case forked:
        return "after a fork, a child cannot use its parent's GPU";
    case no_memory:
        return "there was no memory for the engine's copies";
    case unsuitable:
        return "the device lacks the routine, or the room for it";
    case doubtful:
        return "the matrix is singular, indefinite, not finite or of extreme size";
    case uncovered:
        return "the engine does not cover such a job";
    case stayed:
        break;
    }
    const std::string reason = why_not_sent(orders, calls);
    return reason.empty() ? "no rule applied" : reason;
}

} // namespace splitpoint::exec
