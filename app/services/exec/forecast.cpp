#include "app/services/exec/forecast.hpp"

#include "app/services/exec/ends.hpp"
#include "app/services/exec/forecast_words.hpp"
#include "app/services/exec/grounds.hpp"
#include "app/services/exec/reasons.hpp"
#include "app/services/exec/tallied.hpp"
#include "engine/core/text/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace splitpoint::exec {
namespace {

/// What becomes of each call of a group.
struct Handling {
    std::string reason; ///< Empty if it is offloaded,
    double seconds = 0; ///< and then takes this long,
    Interval stray_s;   ///< or so much longer at the ends of a range.
    bool is_best_case = false;
};

using Handler = std::function<Handling(const CallGroup&)>;

struct Prospect {
    profiles::Account account;
    Interval stray_s;
    double best_case_stray_s = 0;
};

/// By name, the part of a routine's time that is in calls which stay.
std::map<std::string, double> staying_parts(const Profile& profile, const std::vector<Handling>& handlings) {
    std::map<std::string, double> staying;
    std::map<std::string, double> all_s;
    for (std::size_t index = 0; const CallGroup& calls : profile.calls) {
        staying[calls.name] += handlings[index++].reason.empty() ? 0 : calls.seconds;
        all_s[calls.name] += calls.seconds;
    }
    for (auto& [name, part] : staying) {
        part = all_s[name] > 0 ? part / all_s[name] : 1;
    }
    return staying;
}

/// The wall time of each group. A routine's calls that stay are shortened by those that it makes in turn.
std::vector<double> predicted_seconds(const Profile& profile, const std::vector<Handling>& handlings) {
    constexpr int deepest_nesting = 4;
    const double factor = profiles::wall_factor(profile);
    std::vector<double> after_s(handlings.size());
    std::map<std::string, double> all_s;
    for (const CallGroup& calls : profile.calls) {
        all_s[calls.name] += factor * calls.seconds;
    }
    std::map<std::string, double> saved_inside;
    for (int depth = 0; depth < deepest_nesting; ++depth) {
        std::map<std::string, double> saved;
        for (std::size_t index = 0; const CallGroup& calls : profile.calls) {
            const double before_s = factor * calls.seconds;
            const double kept =
                before_s > 0 ? std::max(1 - saved_inside[calls.name] / all_s[calls.name], 0.0) : 1;
            const Handling& handling = handlings[index];
            after_s[index] = handling.reason.empty() ? handling.seconds * static_cast<double>(calls.count)
                                                     : kept * before_s;
            saved[calls.within] += before_s - after_s[index++];
        }
        saved_inside = std::move(saved);
    }
    return after_s;
}

/// Offloaded calls take turns, so theirs is wall time. The others keep their part of it.
Prospect prospect_of(const Profile& profile, const Handler& handling_of) {
    std::vector<Handling> handlings(profile.calls.size());
    std::ranges::transform(profile.calls, handlings.begin(), handling_of);
    const std::map<std::string, double> staying = staying_parts(profile, handlings);
    const std::vector<double> after_s = predicted_seconds(profile, handlings);
    Prospect prospect{{"predicted", profile, {}, 0, true}};
    profiles::Account& account = prospect.account;
    std::set<std::pair<Basis, Precision>> subjects;
    for (std::size_t index = 0; CallGroup & calls : account.profile.calls) {
        const Handling& handling = handlings[index];
        calls.seconds = after_s[index++];
        // A routine that is offloaded whole makes no calls.
        const auto outer = staying.find(calls.within);
        const double made = static_cast<double>(calls.count) * (outer == staying.end() ? 1 : outer->second);
        account.reasons.push_back(made > 0 ? handling.reason : "");
        if (const auto like = profiles::likeness_of(calls); like && made > 0 && handling.reason.empty()) {
            subjects.emplace(like->basis, calls.precision);
            prospect.stray_s.low += made * handling.stray_s.low;
            prospect.stray_s.high += made * handling.stray_s.high;
            prospect.best_case_stray_s += handling.is_best_case ? made * handling.stray_s.high : 0;
        }
    }
    account.setup_s =
        subjects.empty() ? 0 : usual_setup_s + further_setup_s * static_cast<double>(subjects.size() - 1);
    account.profile.busy_s = profiles::call_seconds(account.profile);
    account.profile.wall_s += account.profile.busy_s - profile.busy_s + account.setup_s;
    return prospect;
}

/// A program may have thousands of shapes. The first of each class, which took longest, stands for the rest.
template <class Result>
class ByClass {
public:
    /// What `predict` gave for the class's basis and size, and how many times that work these calls have.
    std::pair<Result, double> of(const offload::Likeness& like, Precision precision, const void* rule,
                                 const std::function<Result()>& predict) {
        const Key key{like.basis, precision, rule, class_of(like.size)};
        const double work = work_at(like.basis, like.size);
        auto known = known_.find(key);
        if (known == known_.end()) {
            known = known_.emplace(key, std::pair(predict(), work)).first;
        }
        return {known->second.first, like.times * work / known->second.second};
    }

private:
    using Key = std::tuple<Basis, Precision, const void*, std::array<int, 3>>;
    std::map<Key, std::pair<Result, double>> known_;
};

ProgramForecast forecast_here(const Profile& profile, const Grounds& grounds) {
    if (!grounds.obstacle().empty()) {
        return {.sentence = "Here exec would change nothing: " + grounds.obstacle() + "."};
    }
    const offload::Orders& orders = grounds.orders();
    ByClass<CallTime> classes;
    double unmeasured_s = 0;
    Prospect prospect = prospect_of(profile, [&](const CallGroup& calls) -> Handling {
        const std::optional<offload::Likeness> like = profiles::likeness_of(calls);
        const offload::BoardRule* rule = like ? orders.rule_for(calls.precision, *like) : nullptr;
        if (!like || rule == nullptr) {
            if (const std::string lack = like ? grounds.lack({like->basis, calls.precision}) : "";
                !lack.empty()) {
                return {lack};
            }
            unmeasured_s += awaits_tuning(orders, calls) ? calls.seconds : 0;
            return {why_not_sent(orders, calls)};
        }
        const auto [time, more] =
            classes.of(*like, calls.precision, rule, [&] { return grounds.time_of(like->size, *rule); });
        return {time.obstacle, more * time.seconds + handover_s};
    });
    unmeasured_s *= profiles::wall_factor(profile);
    ProgramForecast result{.wants_tuning = unmeasured_s > 0.02 * profile.wall_s};
    if (orders.rule_count > 0 || !result.wants_tuning) {
        result.account = std::move(prospect.account);
    }
    word_forecast(result, profile, unmeasured_s);
    return result;
}

ProgramForecast forecast_with(const whatif::Card& card, const Profile& profile, const Grounds& grounds) {
    const double factor = profiles::wall_factor(profile);
    ByClass<CallTime> classes;
    std::string gap;
    double unknown_s = 0;
    const auto handling_of = [&](const CallGroup& calls) -> Handling {
        const std::optional<offload::Likeness> like = profiles::likeness_of(calls);
        if (!like || !is_worth_measuring(calls)) {
            return {!profiles::is_taken(calls) ? not_taken_reason
                    : calls.flops == 0         ? idle_reason
                    : may_gain(calls)          ? "they are part of a call that stays"
                                               : "too small or thin to repay the copies"};
        }
        const auto [time, more] = classes.of(*like, calls.precision, nullptr, [&] {
            return grounds.time_on(card, {like->basis, calls.precision}, like->size);
        });
        if (time.is_unknown) {
            gap = time.obstacle;
            unknown_s += factor * calls.seconds;
        }
        const double seconds = more * time.seconds + handover_s;
        const double cpu_s = factor * calls.seconds / static_cast<double>(calls.count);
        if (!time.obstacle.empty() || seconds * least_gain > cpu_s) {
            return {time.obstacle.empty() ? "the card gains too little at such a size" : time.obstacle};
        }
        // A card that turns out slower than the CPU is given nothing.
        return {"",
                seconds,
                {more * (time.range_s.low - time.seconds),
                 std::min(more * time.range_s.high + handover_s, cpu_s) - seconds},
                like->basis != Basis::gemm};
    };
    const auto [account, stray_s, best_case_stray_s] = prospect_of(profile, handling_of);
    if (unknown_s > profiles::taken_seconds(profile) / 2) {
        return {.card = card.name,
                .sentence = printable("With " + card.name + " nothing can be predicted: " + gap + ".")};
    }
    const double wall_s = account.profile.wall_s;
    const bool is_best_case = best_case_stray_s > 0.05 * wall_s;
    // No range reaches below what is called the best case.
    ProgramForecast result{card.name, account,
                           Interval{wall_s + (is_best_case ? 0 : stray_s.low), wall_s + stray_s.high},
                           is_best_case};
    word_forecast(result, profile, 0);
    if (account.setup_s > 0) {
        const whatif::MeasuredMachine* host = grounds.host_for(Precision::f64);
        result.assumptions.push_back(
            host != nullptr && host->card
                ? printable(fmt::format(
                      "A card is predicted from its data sheet, and taken to be fed as well as {} is here.",
                      host->card->name))
                : fmt::format(
                      "A card is predicted from its data sheet. No GPU has multiplied here, so the slow "
                      "end of its range allows for a host that copies only {}.",
                      format_bandwidth(staging_bytes_per_s)));
    }
    if (account.setup_s > 0 && !card.runs_cuda()) {
        result.assumptions.emplace_back("Splitpoint drives this card through OpenCL, without matrix units, "
                                        "and may get far less than its data sheet.");
    }
    if (result.is_best_case) {
        result.assumptions.push_back(
            fmt::format("A data sheet gives only a best case for routines other than products. The slow end "
                        "allows {:g} times that, and {:g} times for eigenvalues and singular values.",
                        sheet_lag, spectrum_sheet_lag));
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
        return each.account ? std::pair(each.account->setup_s == 0, each.account->profile.wall_s)
                            : std::pair(true, HUGE_VAL);
    });
    return outlook;
}

} // namespace splitpoint::exec
