#pragma once

#include "engine/results/whatif/forecast.hpp"

/// What a card would do if it emulated, from its int8 rate.
namespace splitpoint::whatif {

/// Whether all of the work was really emulated, or all but the native start that hides an upload.
bool shows_emulation(const DeviceWork& work);

/// What a run that has only emulated points tells of native arithmetic: a point for each study of time
/// against error, and the link's rates.
Run native_part_of(const Run& run);

/// Gives the machine's anchors the run's emulated points, and says why if the card's were all skipped.
void add_emulated_points(MeasuredMachine& machine, const Run& run);

/// Of the anchors that saw the card emulate. Null if none did.
const Anchor* nearest_emulated(const MeasuredMachine& machine, const SizedWork& sized);

/// The machine near this work, with a card that emulates. Its CPU stays native. Throws InputError with a few
/// words, such as "no int8 matrix units", if the changed machine's card cannot be predicted to.
MeasuredMachine emulating(const MeasuredMachine& machine, const Changes& changes, const SizedWork& sized);

struct EmulatedForecast {
    std::optional<Forecast> forecast;
    std::string obstacle;    ///< Why there is none.
    bool is_runnable = true; ///< False if Splitpoint has no emulation for the card's maker.
    std::string sentence; ///< "With emulation, give the GPU 99%: 54–98 ms, 9.5x to 31x faster than native."
    std::string assumption; ///< Where its rate comes from. Empty without a forecast.
};

/// `native` is the same machine's forecast. Absent if there is no GPU, or the problem cannot be emulated.
std::optional<EmulatedForecast> emulated_forecast(const MeasuredMachine& machine, const Changes& changes,
                                                  const Forecast& native);

/// What every prediction of emulation from these sheets takes for granted, in one or two sentences.
std::string emulation_assumption(const std::vector<Card>& cards, double accuracy);

} // namespace splitpoint::whatif
