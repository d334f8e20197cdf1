#pragma once

#include "app/services/exec/policy.hpp"
#include "engine/core/protocol/board.hpp"
#include "engine/results/whatif/machine.hpp"

#include <memory>

namespace splitpoint::db {
class Store;
}

namespace splitpoint::exec {

/// One call of a routine that exec takes, as its workload. Throws InputError for an impossible shape.
whatif::SizedWork work_of(const CallGroup& calls);

/// What a program's prediction rests on: the policy that `exec` would follow on a machine, and its runs.
class Grounds {
public:
    Grounds(const db::Store& store, const Hardware& hardware, const std::vector<std::string>& devices);

    [[nodiscard]] const offload::Orders& orders() const { return *orders_; }

    /// Why no measurement could give a policy, as a clause; or empty.
    [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

    /// Of one call that the rule offloads. Nothing if its run does not tell.
    [[nodiscard]] std::optional<double> seconds_of(const CallGroup& calls,
                                                   const offload::BoardRule& rule) const;

    /// A run that shows how well this host feeds a GPU from pageable memory, if possible in this precision.
    /// Null if there is none.
    [[nodiscard]] const whatif::MeasuredMachine* host_for(Precision precision) const;

private:
    Policy policy_;
    std::unique_ptr<offload::Orders> orders_ = std::make_unique<offload::Orders>();
    std::string obstacle_;
    std::map<RunId, whatif::MeasuredMachine> machines_;
};

} // namespace splitpoint::exec
