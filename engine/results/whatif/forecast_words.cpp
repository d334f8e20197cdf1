#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/wording.hpp"
#include "engine/results/whatif/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace splitpoint::whatif {
namespace {

/// "Give the GPU 97%", or "Give the GPU 95% to 98%" from one end of a data sheet's range to the other.
std::string advice(const Forecast& forecast, double share) {
    const char* cards = forecast.cards > 1 ? "the GPUs" : "the GPU";
    const std::string least =
        format_share(forecast.slow ? std::min(forecast.slow->best.share, share) : share);
    const std::string most = format_share(forecast.fast ? std::max(forecast.fast->best.share, share) : share);
    if (least != most) {
        return fmt::format("Give {} {} to {}", cards, least, most);
    }
    return share > 0 && share < 1 ? fmt::format("Give {} {}", cards, most)
                                  : fmt::format("Use {} alone", share == 0 ? "the CPU" : cards);
}

/// How a time that lies somewhere in this range stands to the stored machine's.
std::string against_stored(const Interval& seconds, double stored_s) {
    const double most = stored_s / seconds.low;
    const double least = stored_s / seconds.high;
    const auto times = [](double low, double high) {
        return low == high ? analysis::factor_text(low)
                           : analysis::factor_text(low) + " to " + analysis::factor_text(high);
    };
    if (least >= least_gain) {
        return times(least, most) + " faster than";
    }
    if (1 / most >= least_gain) {
        return (least > 0 ? times(1 / most, 1 / least) : "at least " + times(1 / most, 1 / most)) +
               " slower than";
    }
    if (least == 0) {
        return most < least_gain ? "no faster than" : "at most " + times(most, most) + " faster than";
    }
    return std::max(most, 1 / least) < least_predicted_lead ? "about the same as" : "too close to tell from";
}

} // namespace

std::string time_text(const Forecast& forecast, double share) {
    if (const std::optional<Interval> range = range_at(forecast, share)) {
        return range_text(*range, format_seconds);
    }
    const std::optional<double> seconds = seconds_at(forecast, share);
    return seconds ? format_seconds(*seconds) : "";
}

std::string answer(const Forecast& changed, const Forecast& stored, const Changes& changes) {
    if (!changed.best) {
        return "This size does not fit in the GPU's memory.";
    }
    const auto [share, seconds] = *changed.best;
    const std::optional<Interval> range = range_of_best(changed);
    std::string text = advice(changed, share) + ": " +
                       (range ? range_text(*range, format_seconds) : format_seconds(seconds));
    if (stored.best && changes != Changes()) {
        text += fmt::format(", {} the stored machine",
                            against_stored(range.value_or(Interval{seconds, seconds}), stored.best->seconds));
    }
    return text + ".";
}

std::string emulated_answer(const Forecast& emulated, const Forecast& native, double accuracy,
                            bool is_runnable) {
    const std::string opening = fmt::format("With emulation{}{}", accuracy_phrase(accuracy),
                                            is_runnable ? "" : ", which Splitpoint lacks for this card");
    const Prediction best = emulated.best.value_or(Prediction());
    if (best.share == 0) {
        return fmt::format("{}, the CPU alone is still the fastest.", opening);
    }
    const std::optional<Interval> range = range_of_best(emulated);
    std::string how = advice(emulated, best.share);
    how[0] = lower_case(how.substr(0, 1))[0];
    std::string text = fmt::format("{}, {}: {}", opening, how,
                                   range ? range_text(*range, format_seconds) : format_seconds(best.seconds));
    if (native.best) {
        const Interval own = range.value_or(Interval{best.seconds, best.seconds});
        const Interval other =
            range_of_best(native).value_or(Interval{native.best->seconds, native.best->seconds});
        text += fmt::format(", {} native", against_stored({own.low / other.high, own.high / other.low}, 1));
    }
    return text + (emulated.card_alone && emulated.card_alone->out_of_core ? ", out of core." : ".");
}

std::string reason(const Forecast& forecast) {
    std::string text;
    if (const auto& alone = forecast.card_alone; alone && alone->seconds > 0) {
        const double busy = std::max(alone->computing_s, alone->transferring_s) / alone->seconds;
        text = fmt::format(
            "Alone, {}the {} {}{}",
            forecast.cpu_alone_s ? "the CPU takes " + format_seconds(*forecast.cpu_alone_s) + " and " : "",
            forecast.cards > 1 ? "GPUs take" : "GPU takes", time_text(forecast, 1),
            alone->out_of_core ? ", out of core" : "");
        text += busy < 0.5
                    ? ", limited by latencies."
                    : fmt::format(", limited by {} ({:.0f}% busy).",
                                  alone->transferring_s > alone->computing_s ? "the link" : "computing",
                                  100 * std::min(busy, 1.0));
    }
    if (forecast.scaled_from) {
        text += fmt::format("{}This size was not measured, and is scaled from {}{}.", text.empty() ? "" : " ",
                            format_shape(*forecast.scaled_from),
                            forecast.is_far ? ", too far for more than a rough guess" : "");
    }
    return text;
}

} // namespace splitpoint::whatif
