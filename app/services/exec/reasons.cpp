#include "app/services/exec/reasons.hpp"

#include "app/services/exec/ends.hpp"
#include "app/services/exec/policy.hpp"
#include "engine/core/text/names.hpp"
#include "engine/results/profile/account.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::exec {
namespace {

constexpr const char* extra_work_reason = "the gain is too small for the engine's extra work in this routine";

/// Empty if any accelerator of the orders may have the routine.
std::string lack_among(const offload::Orders& orders, const Subject& subject) {
    std::string lack;
    for (const offload::BoardDevice& device : std::span(orders.devices.data(), orders.device_count)) {
        if (!is_cpu(device.id.data())) {
            lack = lack_of({.id = device.id.data()}, subject);
            if (lack.empty()) {
                break;
            }
        }
    }
    return lack;
}

} // namespace

bool may_gain(const CallGroup& calls) {
    return profiles::likeness_of(calls) &&
           calls.seconds > least_gain * handover_s * static_cast<double>(calls.count);
}

bool is_worth_measuring(const CallGroup& calls) {
    return may_gain(calls) && !profiles::is_inside_taken(calls);
}

bool is_unmeasured(const offload::Orders& orders, Precision precision, const offload::Likeness& like) {
    if (orders.rule_for(precision, like) != nullptr || !lack_among(orders, {like.basis, precision}).empty()) {
        return false;
    }
    const double flops = gemm_flops(like.product());
    const auto lost_at_more = [&](const offload::BoardRule& rule) {
        return rule.basis == like.basis && rule.precision == precision && !rule.offloads &&
               rule.flops >= flops && rule.intensity >= offload::intensity_of(like.product());
    };
    const offload::BoardRule* rule = orders.rule_reached(precision, like);
    return (rule == nullptr || flops > far_more_work * rule->flops) &&
           std::ranges::none_of(std::span(orders.rules.data(), orders.rule_count), lost_at_more);
}

bool awaits_tuning(const offload::Orders& orders, const CallGroup& calls) {
    const std::optional<offload::Likeness> like = profiles::likeness_of(calls);
    return like && is_worth_measuring(calls) && is_unmeasured(orders, calls.precision, *like);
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
    const std::optional<offload::Likeness> like = profiles::likeness_of(calls);
    if (!like) {
        return "their shapes were too many to keep";
    }
    if (orders.rule_for(calls.precision, *like) != nullptr) {
        return "";
    }
    if (std::string lack = lack_among(orders, {like->basis, calls.precision}); !lack.empty()) {
        return lack;
    }
    if (std::ranges::none_of(std::span(orders.rules.data(), orders.rule_count),
                             [&](const offload::BoardRule& rule) {
                                 return rule.basis == like->basis && rule.precision == calls.precision;
                             })) {
        return fmt::format("nothing like it has been measured in {}", name_of(calls.precision));
    }
    const offload::BoardRule* rule = orders.rule_reached(calls.precision, *like);
    if (rule == nullptr) {
        return "smaller or thinner than any measured size";
    }
    if (is_unmeasured(orders, calls.precision, *like)) {
        return "only a far smaller size was measured, and gained too little";
    }
    return rule->offloads ? extra_work_reason : "offloading gained too little at such a size";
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
        return "the matrix is singular or nearly so, indefinite, not finite or extremely scaled";
    case uncovered:
        return "the engine does not cover such a job";
    case stayed:
        break;
    }
    // Some jobs of a routine waste more than its shape tells.
    const std::string reason = why_not_sent(orders, calls);
    return reason.empty() ? extra_work_reason : reason;
}

} // namespace splitpoint::exec
