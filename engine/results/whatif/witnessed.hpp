#pragma once

#include "engine/results/whatif/machine.hpp"
#include "engine/results/whatif/ranking.hpp"

namespace splitpoint::whatif {

/// A time, and the power that was metered at this size or a like one.
struct Showing {
    SizeTime time;
    double power_w = 0;
};

/// Throws InputError if there is no time.
CardTime must_fit(const std::optional<CardTime>& time, const SizedWork& sized);

/// One device of one host, with the runs that used it, latest first.
class Witnessed {
public:
    Witnessed(const Run& run, DeviceInfo info, std::span<const Run> all)
        : info_(std::move(info)), all_(all), runs_{&run} {}

    const DeviceInfo& info() const { return info_; }

    /// False if that is another device.
    bool adopt(const Run& run, const std::string& id);

    /// With its names alone.
    Contender contender() const;

    /// Measured, or else predicted. Throws InputError if it is neither.
    Showing showing(const SizedWork& sized);

    /// Of its runs, the one that saw it do the work most like this. Null if none saw it work.
    const MeasuredMachine* machine_nearest(const SizedWork& sized);

private:
    const Run* probes_of(const Run& run) const;
    std::optional<Showing> measured_in(const Run& run, const SizedWork& sized) const;
    Showing scaled(const SizedWork& sized);
    Showing scaled_emulation(const SizedWork& sized);

    DeviceInfo info_;
    std::span<const Run> all_;
    std::vector<const Run*> runs_;
    std::vector<MeasuredMachine> machines_;
    std::size_t described_ = 0;
};

/// The devices of the runs that count for the problem.
std::vector<Witnessed> witnessed_in(const Plan& problem, std::span<const Run> runs);

} // namespace splitpoint::whatif
