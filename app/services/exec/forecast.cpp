#include "app/services/exec/forecast.hpp"

#include "app/services/exec/derive.hpp"
#include "app/services/exec/forecast_words.hpp"
#include "app/services/exec/grounds.hpp"
#include "app/services/exec/reasons.hpp"
#include "app/services/exec/tallied.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/whatif/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace splitpoint::exec {
namespace {

/// What becomes of each call of a group.
struct Handling {
    std::string reason; ///< Empty if it is offloaded,
    double seconds = 0; ///< and then takes this long.
};

using Handler = std::function<Handling(const CallGroup&)>;

/// Offloaded calls take turns, so theirs is wall time. The others keep their part of it.
profiles::Account predicted_account(const Profile& profile, const Handler& handling_of) {
    profiles::Account account{"predicted", profile, {}, 0, true};
    const double factor = profiles::wall_factor(profile);
    std::map<std::string, double> saved_inside;
    std::map<std::string, double> outer_s;
    for (CallGroup& calls : account.profile.calls) {
        const auto [reason, seconds] = handling_of(calls);
        const double before_s = factor * calls.seconds;
        calls.seconds = reason.empty() ? seconds * static_cast<double>(calls.count) : before_s;
        (calls.within.empty() ? outer_s[calls.name] : saved_inside[calls.within]) +=
            calls.within.empty() ? calls.seconds : before_s - calls.seconds;
        account.reasons.push_back(reason);
        account.setup_s = reason.empty() ? usual_setup_s : account.setup_s;
    }
    for (CallGroup& calls : account.profile.calls) {
        if (calls.within.empty() && calls.seconds > 0) {
            calls.seconds *= std::max(1 - saved_inside[calls.name] / outer_s[calls.name], 0.0);
        }
    }
    account.profile.busy_s = profiles::call_seconds(account.profile);
    account.profile.wall_s += account.profile.busy_s - profile.busy_s + account.setup_s;
    return account;
}

/// A program may have thousands of shapes. The first of each class, which took longest, stands for the rest.
template <class Result>
class ByClass {
public:
    /// What `predict` gave for the class, and how much more work these calls have.
    std::pair<Result, double> of(const CallGroup& calls, const void* rule,
                                 const std::function<Result()>& predict) {
        const Key key{calls.name, rule, class_of(calls.shape)};
        auto known = known_.find(key);
        if (known == known_.end()) {
            known = known_.emplace(key, std::pair(predict(), volume(calls.shape))).first;
        }
        return {known->second.first, volume(calls.shape) / known->second.second};
    }

private:
    using Key = std::tuple<std::string, const void*, std::array<int, 3>>;
    std::map<Key, std::pair<Result, double>> known_;
};

ProgramForecast forecast_here(const Profile& profile, const Grounds& grounds) {
    if (!grounds.obstacle().empty()) {
        return {.sentence = "Here exec would change nothing: " + grounds.obstacle() + "."};
    }
    const offload::Orders& orders = grounds.orders();
    ByClass<std::optional<double>> classes;
    double unmeasured_s = 0;
    profiles::Account account = predicted_account(profile, [&](const CallGroup& calls) -> Handling {
        if (const std::string reason = why_not_sent(orders, calls); !reason.empty()) {
            unmeasured_s += may_gain(calls) && is_unmeasured(orders, calls) ? calls.seconds : 0;
            return {reason};
        }
        const offload::BoardRule& rule = *orders.rule_reached(calls.precision, {.size = calls.shape});
        const auto [seconds, more] =
            classes.of(calls, &rule, [&] { return grounds.seconds_of(calls, rule); });
        return seconds ? Handling{"", more * *seconds + handover_s}
                       : Handling{fmt::format("run {} does not predict such a size", rule.run)};
    });
    unmeasured_s *= profiles::wall_factor(profile);
    ProgramForecast result{.wants_tuning = unmeasured_s > 0.02 * profile.wall_s};
    if (orders.rule_count > 0 || !result.wants_tuning) {
        result.account = std::move(account);
    }
    word_forecast(result, profile, unmeasured_s);
    return result;
}

/// One call on a data sheet's card, and the ends of its range.
struct SheetTime {
    double seconds = 0;
    Interval range_s;
    std::string obstacle;
};

SheetTime time_on(const whatif::Card& card, const CallGroup& calls, const whatif::MeasuredMachine* host) {
    try {
        const whatif::SizedWork sized = work_of(calls);
        whatif::CardCost cost = cost_of(card, sized);
        const auto time =
            host != nullptr ? card_alone(*host, {.card = card}, sized) : card_time(sized, cost, 1, 1);
        if (!time) {
            return {.obstacle = "too large for the card's memory"};
        }
        const Interval spread = spread_of(card, sized, *time);
        // An unknown host may copy pageable memory no faster than one thread does.
        cost.upload_bytes_per_s = std::min(cost.upload_bytes_per_s, staging_bytes_per_s);
        cost.download_bytes_per_s = std::min(cost.download_bytes_per_s, staging_bytes_per_s);
        const double slow_s =
            host != nullptr ? time->seconds : card_time(sized, cost, 1, 1).value_or(*time).seconds;
        return {time->seconds, {spread.low * time->seconds, spread.high * slow_s}};
    } catch (const InputError& error) {
        return {.obstacle = error.what()};
    }
}

ProgramForecast forecast_with(const whatif::Card& card, const Profile& profile, const Grounds& grounds) {
    const double factor = profiles::wall_factor(profile);
    ByClass<SheetTime> classes;
    Interval stray_s;
    ProgramForecast result{.card = card.name};
    const profiles::Account& account =
        result.account.emplace(predicted_account(profile, [&](const CallGroup& calls) -> Handling {
            const std::string too_small = "too small or thin to repay the copies";
            if (!may_gain(calls)) {
                return {!profiles::is_taken(calls) ? not_taken_reason
                        : calls.flops == 0         ? idle_reason
                                                   : too_small};
            }
            const auto [time, more] = classes.of(
                calls, nullptr, [&] { return time_on(card, calls, grounds.host_for(calls.precision)); });
            const auto count = static_cast<double>(calls.count);
            const double seconds = more * time.seconds + handover_s;
            const double cpu_s = factor * calls.seconds / count;
            if (!time.obstacle.empty() || seconds * least_gain > cpu_s) {
                return {time.obstacle.empty() ? "the card gains too little at such a size" : time.obstacle};
            }
            // A card that turns out slower than the CPU is given nothing.
            stray_s.low += count * more * (time.range_s.low - time.seconds);
            stray_s.high += count * (std::min(more * time.range_s.high + handover_s, cpu_s) - seconds);
            return {"", seconds};
        }));
    result.range_s = {account.profile.wall_s + stray_s.low, account.profile.wall_s + stray_s.high};
    word_forecast(result, profile, 0);
    if (account.setup_s > 0) {
        const whatif::MeasuredMachine* host = grounds.host_for(Precision::f64);
        result.assumptions.push_back(
            host != nullptr && host->card
                ? printable(fmt::format(
                      "A card is predicted from its data sheet, and taken to be fed as well as {} is here.",
                      host->card->name))
                : fmt::format(
                      "A card is predicted from its data sheet. No GPU has been measured here, so the slow "
                      "end of its range allows for a host that copies only {}.",
                      format_bandwidth(staging_bytes_per_s)));
    }
    return result;
}

} // namespace

std::array<int, 3> class_of(const Shape& shape) {
    const auto step = [](std::int64_t side) {
        return static_cast<int>(std::lround(2 * std::log2(std::max<std::int64_t>(side, 1))));
    };
    return {step(shape.m), step(shape.n), step(shape.k)};
}

bool may_gain(const CallGroup& calls) {
    return profiles::is_taken(calls) && calls.flops > 0 && calls.shape != Shape() &&
           calls.seconds > least_gain * handover_s * static_cast<double>(calls.count);
}

ProgramOutlook outlook_of(const db::Store& store, const Run& run, const Hardware& hardware,
                          const std::vector<std::string>& devices, const std::vector<whatif::Card>& cards) {
    const Profile& profile = profile_in(run);
    const Grounds grounds(store, hardware, devices);
    ProgramOutlook outlook{.here = forecast_here(profile, grounds), .ceiling = ceiling_sentence(profile)};
    if (run.hardware && run.hardware->cpu.model != hardware.cpu.model) {
        outlook.here.assumptions.push_back(printable(fmt::format(
            "The profile was made on another CPU, {}, whose times are kept for what is not offloaded.",
            run.hardware->cpu.model)));
    }
    for (const whatif::Card& card : cards) {
        outlook.cards.push_back(forecast_with(card, profile, grounds));
    }
    std::ranges::stable_sort(outlook.cards, {}, [](const ProgramForecast& each) {
        return each.account ? each.account->profile.wall_s : HUGE_VAL;
    });
    return outlook;
}

} // namespace splitpoint::exec
