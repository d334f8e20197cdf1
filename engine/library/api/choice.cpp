#include "engine/library/api/choice.hpp"

#include "engine/core/policy/policy.hpp"
#include "engine/core/policy/put_text.hpp"
#include "engine/core/text/format.hpp"
#include "engine/library/api/process.hpp"
#include "engine/library/api/stored_policy.hpp"
#include "kernels/api/device_id.hpp"

#include <pthread.h>

#include <deque>

namespace splitpoint::library {
namespace {

struct Chosen {
    SharedChoice choice;
    /// All that there have been, since a thread may still read an earlier one. Until the policy is read, the
    /// first keeps the calls that take about as long as a policy allows for handing one over.
    std::deque<Threshold> thresholds{{gemm_flops({100, 100, 100}), "the call is too small to offload"}};
    std::atomic<const Threshold*> present = &thresholds.front();
};

Chosen& so_far = *new Chosen;

/// Held while the stored policy is read for the first call that needs it.
constinit std::mutex first_reading;

__attribute__((constructor)) void let_children_read() {
    pthread_atfork(nullptr, nullptr, [] { std::construct_at(&first_reading); });
}

/// Under the brief lock. The earlier choice is left in `choice`.
void swap_in(SharedChoice& choice) {
    const Threshold wanted{choice->is_split ? 0 : choice->orders.least_flops,
                           choice->lack.empty() ? "no rule of the policy offloads such a call"
                                                : "there is no policy: " + choice->lack};
    const auto known = std::ranges::find_if(so_far.thresholds, [&](const Threshold& other) {
        return other.flops == wanted.flops && other.reason == wanted.reason;
    });
    so_far.present = known != so_far.thresholds.end() ? &*known : &so_far.thresholds.emplace_back(wanted);
    so_far.choice.swap(choice);
}

} // namespace

SharedChoice policy_choice(const exec::Policy& policy) {
    auto choice = std::make_shared<Choice>();
    exec::post_policy(policy, choice->orders);
    return choice;
}

SharedChoice split_choice(const std::vector<std::string>& devices, std::span<const double> shares) {
    auto choice = std::make_shared<Choice>();
    choice->is_split = true;
    offload::Orders& orders = choice->orders;
    orders.fixed_shares = true;
    orders.device_count = devices.size();
    offload::BoardRule& rule = orders.rules.front();
    for (std::size_t device = 0; device < devices.size(); ++device) {
        offload::put_text(orders.devices.at(device).id, devices[device]);
        rule.shares.at(device) = shares[device];
        rule.offloads = rule.offloads || (shares[device] > 0 && !kernels::is_cpu(devices[device]));
    }
    return choice;
}

SharedChoice stored_choice(const char* database) {
    try {
        return policy_choice(exec::parse_policy(stored_policy_text(database)));
    } catch (const std::runtime_error& error) {
        auto choice = std::make_shared<Choice>();
        choice->lack = printable(error.what());
        return choice;
    }
}

void choose(SharedChoice choice) {
    const auto lock = brief_lock();
    swap_in(choice);
}

SharedChoice chosen_so_far() {
    const auto lock = brief_lock();
    return so_far.choice;
}

SharedChoice chosen() {
    if (SharedChoice choice = chosen_so_far()) {
        return choice;
    }
    const std::scoped_lock reading(first_reading);
    SharedChoice stored = chosen_so_far() ? nullptr : stored_choice(nullptr);
    const auto lock = brief_lock();
    if (!so_far.choice) {
        swap_in(stored);
    }
    return so_far.choice;
}

const Threshold& threshold() {
    return *so_far.present.load();
}

} // namespace splitpoint::library
