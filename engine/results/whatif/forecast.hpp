#pragma once

#include "engine/results/whatif/changes.hpp"

namespace splitpoint::whatif {

/// A smaller difference would not be told from noise when measured.
inline constexpr double least_gain = 1.02;

/// The curve if a data sheet's card is at one end of its range.
struct Extreme {
    std::vector<Prediction> curve;
    Prediction best;
};

/// What is predicted for one size. Shares are those of all cards together.
struct Forecast {
    Shape shape;
    std::vector<Prediction> curve; ///< By rising share, without the shares that do not fit.
    /// A split only if it gains over both single devices. Absent if nothing fits.
    std::optional<Prediction> best;
    std::optional<double> cpu_alone_s;
    std::optional<CardTime> card_alone; ///< Of all cards together.
    int cards = 1;
    std::optional<Shape> scaled_from; ///< The measured size that it rests on, if that is another.
    bool is_far = false;              ///< That size has over a hundred times more or less work.
    std::optional<Extreme> fast;      ///< Only with a data sheet, or with emulation that was never measured.
    std::optional<Extreme> slow;      ///< Absent too if the prediction is a best case.
};

/// Each device's time comes from its rates and the schedule simulator, times what the run's points show that
/// those rates overlook. Throws InputError for a data sheet that lacks what the workload needs.
Forecast forecast(const MeasuredMachine& machine, const Changes& changes, const Shape& shape);

/// As Forecast::card_alone and cpu_alone_s, for any problem of the machine's workload, without the curve.
std::optional<CardTime> card_alone(const MeasuredMachine& machine, const Changes& changes,
                                   const SizedWork& sized);
std::optional<double> cpu_alone_s(const MeasuredMachine& machine, const SizedWork& sized);

/// The factors from the card's time to the ends of its range. Absent if the card was measured doing such
/// work.
std::optional<Interval> spread_of(const MeasuredMachine& machine, const Changes& changes,
                                  const SizedWork& sized, const CardTime& time);

/// Absent where the curve has a gap or has ended.
std::optional<double> seconds_at(const Forecast& forecast, double share);

/// Of a data sheet, from the fast end to the slow one, which is infinite for a best case.
std::optional<Interval> range_at(const Forecast& forecast, double share);
std::optional<Interval> range_of_best(const Forecast& forecast);

/// The time at a share, or its range; empty where there is none.
std::string time_text(const Forecast& forecast, double share);

/// "Give the GPU 97%: 6.10 ms, 1.3x faster than the stored machine." A data sheet gives ranges.
std::string answer(const Forecast& changed, const Forecast& stored, const Changes& changes);

/// "With emulation, give the GPU 99%: 54–98 ms, 9.5x to 31x faster than native."
std::string emulated_answer(const Forecast& emulated, const Forecast& native, double accuracy,
                            bool is_runnable);

/// "Alone, the GPU is limited by its link, ..."; empty if there is nothing to add to the answer.
std::string reason(const Forecast& forecast);

} // namespace splitpoint::whatif
