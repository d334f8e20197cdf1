#pragma once

#include "engine/core/protocol/board.hpp"

#include <memory>
#include <string>
#include <vector>

namespace splitpoint::exec {
struct Policy;
}

/// Which devices the process's calls go to.
namespace splitpoint::library {

/// A policy, the lack of one, or an explicit split.
struct Choice {
    offload::Orders orders; ///< A split is their one rule.
    bool is_split = false;
    std::string lack; ///< Why there is no policy.
    /// How its devices failed, after which they are not tried again. Only the engine's thread uses it.
    mutable std::string failure;

    /// Null for a call that a policy leaves to the CPU.
    const offload::BoardRule* rule_for(kernels::Precision precision, const offload::Likeness& like) const {
        return is_split ? orders.rules.data() : orders.rule_for(precision, like);
    }
};

using SharedChoice = std::shared_ptr<const Choice>;

SharedChoice policy_choice(const exec::Policy& policy);
SharedChoice split_choice(const std::vector<std::string>& devices, std::span<const double> shares);

/// Reads it now, from the usual database if that is null.
SharedChoice stored_choice(const char* database);

void choose(SharedChoice choice);

/// Null if nothing has been chosen, and the stored policy has not been needed.
SharedChoice chosen_so_far();

/// Reads the stored policy if nothing has been chosen.
SharedChoice chosen();

/// What tells most calls that stay with the CPU, without a lock.
struct Threshold {
    double flops = 0;
    std::string reason; ///< Why a call that no rule offloads stays.

    bool is_above(const offload::Likeness& like) const { return gemm_flops(like.product()) < flops; }
};

/// It lasts as long as the process.
const Threshold& threshold();

} // namespace splitpoint::library
