#pragma once

#include "engine/core/types/run.hpp"
#include "engine/results/whatif/capacity.hpp"
#include "engine/results/whatif/device_times.hpp"

namespace splitpoint::whatif {

/// How long a device took for a fraction of the work, less what sharing cores with the other one cost it.
struct Sighting {
    double fraction = 0;
    double seconds = 0;
};

/// What a run tells of one size.
struct Anchor {
    SizedWork sized;
    std::optional<CpuCost> cpu;
    std::optional<CardCost> card;
    std::vector<Sighting> cpu_seen; ///< By rising fraction, as the next.
    std::vector<Sighting> card_seen;
    /// The points that used no third device, by the card's rising share.
    std::vector<Prediction> measured;
    double card_power_w = 0; ///< Metered while it worked alone; 0 if it was not.
    /// The card's rate in a short product, before `card` was fitted to the points.
    double calibrated_gflops = 0;
    Peaks card_peaks; ///< `card` is not yet held under them.
    Setting fastest;  ///< All the points that count have its method and block size.
    /// As `card_seen`, `measured` and `card_power_w`, of the points in which the card emulated.
    std::vector<Sighting> emulated_seen;
    std::vector<Prediction> emulated_measured;
    double emulated_power_w = 0;
};

/// A CPU and one accelerator, as a stored run saw them. It may lack either.
struct MeasuredMachine {
    RunId run = 0; ///< 0 for an empty machine.
    Plan plan;
    Hardware hardware;
    std::optional<DeviceInfo> card;
    Capacity cpu_capacity;
    int probed_threads = 0; ///< That the CPU's capacity was probed on.
    std::vector<std::string> doubts;
    std::vector<Anchor> anchors; ///< By rising work; never empty.
    Capacity card_capacity;
    std::string no_emulation; ///< Why the card's emulated points were skipped.
    /// Only what `emulating` returns has these: its card's accuracy, and whether it was never seen to
    /// emulate.
    std::optional<double> emulation;
    bool is_rate_assumed = false;

    [[nodiscard]] bool has_cpu() const;
    [[nodiscard]] bool has_gpu() const { return card && is_gpu(*card); }
    /// The card, or what it is a slice of. Null if the run does not describe that.
    [[nodiscard]] const DeviceInfo* whole_card() const;
    [[nodiscard]] std::vector<Shape> sizes() const;
    /// The anchor with the card, or with the CPU, whose work is most like this. Null if there is none.
    [[nodiscard]] const Anchor* nearest(const SizedWork& sized, bool of_card) const;
    /// How much longer each device takes while both work: 1 unless the card is the CPU's own cores.
    [[nodiscard]] double crowding(int threads) const;
};

/// The codes of the run's warnings that its times were disturbed.
std::vector<std::string> doubts_of(const Run& run);

/// `probed` is a run of probes, or null; only what it says of the same devices is used. An empty `card` means
/// the run's first accelerator. Throws InputError if the run is untrusted or tells too little.
MeasuredMachine machine_of(const Run& run, const Run* probed = nullptr, const std::string& card = {});

/// A machine of which nothing has been measured, to put a data sheet into. `problem` is a valid plan.
MeasuredMachine empty_machine(const Plan& problem);

} // namespace splitpoint::whatif
