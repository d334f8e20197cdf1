#pragma once

#include "engine/core/types/run.hpp"
#include "engine/results/whatif/cards.hpp"
#include "engine/results/whatif/device_times.hpp"

/// What a card is taken to reach of its data sheet, and how far real cards stray from that. The figures for
/// arithmetic are fitted to published measurements, as docs/cards.md describes.
namespace splitpoint::whatif {

/// The part of a link's nominal speed that copies reach.
inline constexpr double link_efficiency = 0.78;
inline constexpr double bandwidth_efficiency = 0.9;
/// The part of the int8 peak that emulation's products reach, with the work that their tiles waste.
inline constexpr double integer_efficiency = 0.72;

/// Why emulation is not predicted, short enough for a table.
inline constexpr const char* no_integer_units = "no int8 matrix units";
inline constexpr const char* too_little_memory = "too little memory";

/// Real over predicted rate, in nine of ten fitted measurements.
inline constexpr Interval usual_rates{0.66, 1.2};

/// The precision whose peak stands for this one.
Precision listed_precision(Precision precision);

/// The part of its peak that the card reaches in a very large product.
double peak_efficiency(const Card& card, Precision precision);

/// Throws InputError with such a reason if the sheet lacks what a prediction of emulation needs.
void require_integer_units(const Card& card);

/// Throws InputError if the sheet lacks what the work needs.
CardCost cost_of(const Card& card, const SizedWork& sized);

/// The factors from a predicted time to the ends of its range. The fast end passes no peak. Work that comes
/// nowhere near a peak has its prediction as the fast end, and an infinite slow end.
Interval spread_of(const Card& card, const SizedWork& sized, const CardTime& time);

/// The same for any card that is predicted to reach this part of its peak.
Interval spread_of(double reached, const CardTime& time);

/// What a prediction from these sheets takes for granted, a sentence each.
std::vector<std::string> sheet_assumptions(const std::vector<Card>& cards, const SizedWork& sized);

/// "5.4–7.9 ms", to two digits and in the unit that `format` gives the high end. A range from 0 or to
/// infinity is "≤7.9 ms" or "≥5.4 ms".
std::string range_text(const Interval& range, const std::function<std::string(double)>& format);

} // namespace splitpoint::whatif
