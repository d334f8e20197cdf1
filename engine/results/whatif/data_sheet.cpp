#include "engine/results/whatif/data_sheet.hpp"

#include "engine/core/plan/operation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/whatif/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace splitpoint::whatif {
namespace {

/// A search for a pivot waits for the whole card, however fast that computes. An H100 takes about this long.
constexpr double pivot_s = 3.5e-6;

/// 0 if the sheet has none.
double listed_peak(const Card& card, Precision precision) {
    const auto peak = card.peak_gflops.find(listed_precision(precision));
    return peak == card.peak_gflops.end() ? 0 : peak->second;
}

/// The rate at which the card's whole bandwidth would feed the work.
double fed_gflops(const Card& card, const SizedWork& sized) {
    return card.memory_bytes_per_s > 0
               ? sustained_gflops(sized, card.memory_bytes_per_s * sized.flops / sized.bytes() / 1e9, 0, 1)
               : unknown_peak;
}

std::string two_digits(double value) {
    const auto decimals = [](double of) { return 1 - static_cast<int>(std::floor(std::log10(of))); };
    const double step = std::pow(10.0, -decimals(value));
    const double rounded = std::round(value / step) * step;
    return fmt::format("{:.{}f}", rounded, std::clamp(decimals(rounded), 0, 12));
}

} // namespace

Precision listed_precision(Precision precision) {
    // Data sheets seldom state 32-bit integer rates, and integer work here is limited by memory anyway.
    return counts_integers(precision) ? Precision::f32 : real_precision(precision);
}

double peak_efficiency(const Card& card, Precision precision) {
    const Precision listed = listed_precision(precision);
    const double f32 = listed_peak(card, Precision::f32);
    if (listed == Precision::f64) {
        return 0.81;
    }
    if (listed == Precision::f32) {
        // A ratio of 64 is the mark of doubled f32 units, which products do not keep busy.
        return 48 * listed_peak(card, Precision::f64) > f32 ? 0.76 : 0.64;
    }
    // Matrix units that are held to a fraction of their speed, as a GeForce's are, never wait for operands.
    return listed_peak(card, listed) <= (listed == Precision::tf32 ? 1.25 : 2.5) * f32 ? 1 : 0.69;
}

void require_integer_units(const Card& card) {
    if (card.int8_gops == 0) {
        throw InputError(card.lacks_int8_units ? no_integer_units : "int8 peak unknown");
    }
    if (card.memory_bytes_per_s == 0) {
        throw InputError("bandwidth unknown");
    }
}

CardCost cost_of(const Card& card, const SizedWork& sized) {
    const double peak = listed_peak(card, sized.precision);
    if (peak == 0) {
        throw InputError(fmt::format("the data sheet of {} has no {} peak", in_quotes(card.name),
                                     name_of(listed_precision(sized.precision))));
    }
    if (card.memory_bytes_per_s == 0 && !sized.is_product) {
        throw InputError(
            fmt::format("the data sheet of {} needs a bandwidth for this workload", in_quotes(card.name)));
    }
    const double link = link_efficiency * parse_link(card.link, "the link");
    CardCost cost{.gflops = std::min(peak * peak_efficiency(card, sized.precision),
                                     bandwidth_efficiency * fed_gflops(card, sized)),
                  .upload_bytes_per_s = link,
                  .download_bytes_per_s = link,
                  .fixed_s = CardCost().fixed_s + pivot_s * static_cast<double>(sized.pivots),
                  .memory_bytes = card.memory_bytes};
    if (sized.emulation) {
        require_integer_units(card);
        cost.gflops = integer_efficiency * card.int8_gops;
        cost.ops_per_byte = cost.gflops * 1e9 / (bandwidth_efficiency * card.memory_bytes_per_s);
    }
    return cost;
}

Interval spread_of(const Card& card, const SizedWork& sized, const CardTime& time) {
    if (!sized.nears_peak) {
        return {1, std::numeric_limits<double>::infinity()};
    }
    const double peak = sized.emulation
                            ? card.int8_gops
                            : std::min(listed_peak(card, sized.precision), fed_gflops(card, sized));
    return spread_of(cost_of(card, sized).gflops / peak, time);
}

Interval spread_of(double reached, const CardTime& time) {
    return {std::clamp(reached * time.computing_s / time.seconds, 1 / usual_rates.high, 1.0),
            1 / usual_rates.low};
}

std::vector<std::string> sheet_assumptions(const std::vector<Card>& cards, const SizedWork& sized) {
    if (cards.empty()) {
        return {};
    }
    std::vector<std::string> notes;
    if (!sized.nears_peak) {
        notes.emplace_back(
            "A data sheet's time is a best case: real cards stay well under their peak in this workload.");
    } else {
        notes.push_back(fmt::format(
            "A data sheet gives a range, as real cards reach {:.0f}% to {:.0f}% of the rate predicted "
            "for them{}.",
            100 * usual_rates.low, 100 * usual_rates.high,
            sized.is_product ? " in most published products"
                             : " in products. This workload has not been checked"));
    }
    if (!std::ranges::all_of(cards, &Card::runs_cuda)) {
        notes.emplace_back(
            "AMD and Intel cards are predicted with their makers' libraries. Splitpoint drives them "
            "through OpenCL, without matrix units, and may measure far less.");
    }
    return notes;
}

std::string range_text(const Interval& range, const std::function<std::string(double)>& format) {
    const double shown = std::isinf(range.high) ? range.low : range.high;
    std::string text = format(shown);
    double number = 0;
    const std::string unit = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
    if (!(number > 0)) {
        return text;
    }
    const double scale = std::pow(10.0, std::round(std::log10(shown / number)));
    const std::string end = two_digits(shown / scale) + unit;
    if (std::isinf(range.high) || range.low <= 0) {
        return (range.low > 0 ? "≥" : "≤") + end;
    }
    const std::string start = two_digits(range.low / scale);
    return start + unit == end ? end : start + "–" + end;
}

} // namespace splitpoint::whatif
