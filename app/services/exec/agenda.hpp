#pragma once

#include "app/services/exec/needs.hpp"
#include "app/services/exec/tuning_costs.hpp"

#include <cmath>

namespace splitpoint::exec {

/// Decides what tuning measures next, from the time that is left and the runs so far. It reads no clock.
///
/// First every need gets a run, at sizes that are scaled down until all fit. What time remains goes to larger
/// sizes where the accelerator lost, and then to timing it alone at the program's own sizes where it won.
class Agenda {
public:
    struct Step {
        Plan plan;
        Subject subject;
        double patience_s = 0; ///< After this it is better to stop the run, and to go on with the next.
    };

    /// `devices` are the CPU and `accelerator`, in the order of the plans.
    Agenda(const std::vector<Need>& needs, const Hardware& hardware, const DeviceInfo& accelerator,
           std::vector<std::string> devices);

    /// Nothing when no more is worth measuring, or can be.
    std::optional<Step> next(double left_s);
    /// Of the last step. A run that was stopped counts for the sizes that it finished.
    void learn(const Run& run, double took_s);

    /// The needs that got nothing for lack of time, and whether an essential one is among them.
    [[nodiscard]] const std::vector<Subject>& unmeasured() const { return unmeasured_; }
    [[nodiscard]] bool ran_out_of_time() const { return ran_out_of_time_; }

private:
    /// In the order in which they are served.
    enum class Turn { essential, again, promising, optional, doubtful, alone };

    struct Target {
        WantedSize wanted;
        double measured_work = 0;    ///< Of the largest size that was measured for it; 0 before that.
        double ratio = 0;            ///< The accelerator's time over the CPU's, at that size.
        double most_work = HUGE_VAL; ///< After a run that had to be stopped.
    };

    struct Errand {
        Turn turn = Turn::essential;
        Need need; ///< Without its sizes.
        std::vector<Target> targets;

        [[nodiscard]] bool follows_up() const { return targets.front().measured_work > 0; }
    };

    [[nodiscard]] Probe probe_of(const Errand& errand) const;
    /// Of one call on each device, the CPU first.
    [[nodiscard]] std::pair<double, double> call_seconds(const Errand& errand, const Target& target,
                                                         const Shape& size) const;
    [[nodiscard]] double arithmetic_s(const Errand& errand, const Target& target, const Shape& size) const;
    /// How many sizes the first errand gets for each of its targets.
    [[nodiscard]] std::size_t rungs(double left_s) const;
    /// The most arithmetic for each of the first errand's targets.
    [[nodiscard]] double allowance_s(double left_s, std::size_t rungs) const;
    [[nodiscard]] Shape affordable_size(const Errand& errand, const Target& target, double allowed_s) const;
    [[nodiscard]] std::optional<Step> step_for(const Errand& errand, double left_s) const;
    [[nodiscard]] std::optional<Turn> follow_up(const Target& target, double gain) const;
    void enqueue(Turn turn, const Target& target);
    void give_up(const Errand& errand);

    TuningCosts costs_;
    std::vector<std::string> devices_;
    bool compiles_; ///< The accelerator's first use may take a minute.
    std::vector<Errand> waiting_;
    Errand current_;
    bool has_begun_ = false;
    std::vector<Subject> unmeasured_;
    bool ran_out_of_time_ = false;
};

} // namespace splitpoint::exec
