#pragma once

#include "app/services/exec/extrapolation.hpp"
#include "app/services/exec/policy.hpp"
#include "engine/core/protocol/board.hpp"
#include "engine/results/whatif/cards.hpp"
#include "engine/results/whatif/machine.hpp"

#include <memory>

namespace splitpoint::db {
class Store;
}

namespace splitpoint::exec {

/// A data sheet gives only a best case for work other than a product. An H100 takes up to about so many times
/// as long,
inline constexpr double sheet_lag = 3;
/// and so many for eigh and svd, which mostly wait for their own results and for memory.
inline constexpr double spectrum_sheet_lag = 10;

/// Of a basis's workload at one size, with the engine's copies.
struct CallTime {
    double seconds = 0;
    Interval range_s;        ///< Only from a data sheet.
    std::string obstacle;    ///< Why there is no time, as a clause.
    bool is_unknown = false; ///< The obstacle is what a data sheet lacks, and not what the card does.
};

/// What a program's prediction rests on: the policy that `exec` would follow on a machine, and its runs.
class Grounds {
public:
    Grounds(const db::Store& store, const Hardware& hardware, const std::vector<std::string>& devices);

    [[nodiscard]] const offload::Orders& orders() const { return *orders_; }

    /// Why no measurement could give a policy, as a clause; or empty.
    [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

    /// Why tuning could not measure that, as a clause; or empty.
    [[nodiscard]] std::string lack(const Subject& subject) const;

    /// Under a rule that offloads.
    [[nodiscard]] CallTime time_of(const Shape& size, const offload::BoardRule& rule) const;

    [[nodiscard]] CallTime time_on(const whatif::Card& card, const Subject& subject, const Shape& size) const;

    /// A run that shows how well this host feeds a GPU from pageable memory, if possible in this precision.
    /// Null if there is none.
    [[nodiscard]] const whatif::MeasuredMachine* host_for(Precision precision) const;

private:
    /// Of a rule of gemm, which what-if predicts at any share and shape.
    void add_machine(const db::Store& store, RunId id);
    /// Of the rules of any other basis, and of the runs that timed an accelerator without the CPU.
    void add_timings(const db::Store& store);
    [[nodiscard]] std::optional<double> product_seconds(const whatif::SizedWork& work,
                                                        const offload::BoardRule& rule) const;

    Hardware hardware_;
    std::optional<DeviceInfo> tuned_; ///< The accelerator that tuning would measure.
    Policy policy_;
    std::unique_ptr<offload::Orders> orders_ = std::make_unique<offload::Orders>();
    std::string obstacle_;
    std::map<RunId, whatif::MeasuredMachine> machines_;
    std::map<std::tuple<std::string, Basis, Precision>, std::map<Shape, TimedWork>> timings_; ///< By device.
};

} // namespace splitpoint::exec
