#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/results/analysis/contest.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/method_words.hpp"
#include "engine/results/analysis/wording.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace splitpoint::analysis {
namespace {

/// Writes the words of one verdict that has a best point.
class Narrator {
public:
    Narrator(const Verdict& verdict, const Best& best, const Contest& contest, const Run& run)
        : verdict_(verdict), best_(best),
          point_(**std::ranges::find(contest.candidates, best.point_id, &Point::id)), contest_(contest),
          run_(run), gain_(verdict.gain.value_or(Ratio{})) {}

    [[nodiscard]] std::string sentence() const {
        const std::string accuracy =
            method_that_ran(point_) == Method::emulated ? accuracy_phrase(accuracy_of(run_.plan)) : "";
        if (contest_.fastest->status == PointStatus::imported) {
            return imported_sentence() + (accuracy.empty() ? "" : ", emulated" + accuracy);
        }
        return fmt::format("{}, in {}{}{}{}", advice(), splitpoint::name_of(run_.plan.precision), accuracy,
                           stand_ins(), emulation_clause(run_, contest_, point_));
    }

    [[nodiscard]] std::vector<std::string> details() const {
        if (contest_.fastest->status == PointStatus::imported) {
            return {contest_.fastest->samples_s.empty()
                        ? "The table holds no samples, so how sure that is cannot be said."
                        : "Another program took the samples, so no gain is claimed from them."};
        }
        return {rounding(),
                certainty(),
                side_effect(),
                busy_cores(),
                ties(),
                tied_blocks(contest_, point_),
                unmeasured(),
                allows_emulation(run_.plan) ? about_emulation(run_, contest_)
                                            : against_methods(run_, contest_, point_),
                algorithm_against_hardware(run_, contest_),
                against_baselines(run_, contest_, point_)};
    }

private:
    [[nodiscard]] std::string advice() const {
        switch (verdict_.kind) {
        case VerdictKind::split:
            return fmt::format("{}: {} faster than {}", instruction(), factor_text(gain_.value),
                               best_single());
        case VerdictKind::single:
            return single_sentence();
        case VerdictKind::unclear:
            break;
        }
        return unclear_sentence();
    }

    /// Devices such as PoCL's look like GPUs, and an answer about them says nothing of one.
    [[nodiscard]] std::string stand_ins() const {
        std::vector<std::string> names;
        for (int device = 0; run_.hardware && device < std::ssize(run_.plan.devices); ++device) {
            const std::optional<DeviceInfo> info = find_device(*run_.hardware, run_.plan.devices[device]);
            if (info && info->shares_cpu_cores && !is_cpu(info->id)) {
                names.push_back(device_phrase(run_, device));
            }
        }
        return names.empty()
                   ? ""
                   : fmt::format(" ({} {})", listed(names), names.size() == 1 ? "is no GPU" : "are no GPUs");
    }

    [[nodiscard]] std::string alone(int device) const { return device_phrase(run_, device) + " alone"; }
    [[nodiscard]] std::string variant(const Point& point) const { return variant_phrase(run_.plan, point); }
    [[nodiscard]] std::string subject(const Point& point) const { return subject_phrase(run_, point); }
    [[nodiscard]] std::string best_single() const {
        const int device = verdict_.device.value_or(0);
        const auto point = contest_.alone.find(device);
        return alone(device) + (point == contest_.alone.end() ? "" : variant(*point->second));
    }
    [[nodiscard]] std::string best_time() const { return format_seconds(best_.timing.median_s); }
    [[nodiscard]] std::string best_rate() const {
        return format_rate(run_.plan, method_that_ran(point_), best_.timing.gflops);
    }

    [[nodiscard]] std::string instruction() const {
        const Setting& setting = best_.setting;
        const std::string order =
            variant(point_) + (setting.order == LaunchOrder::reversed ? ", in reversed launch order" : "");
        if (setting.strategy == Strategy::dynamic) {
            return fmt::format("Schedule {} chunks dynamically{}", setting.chunks, order);
        }
        std::vector<std::string> parts;
        for (std::size_t device = setting.shares.size() == 2 ? 1 : 0; device < setting.shares.size();
             ++device) {
            parts.push_back(device_phrase(run_, static_cast<int>(device)) + " " +
                            format_share(setting.shares[device]));
        }
        return "Give " + listed(parts) + order;
    }

    [[nodiscard]] std::string imported_sentence() const {
        const std::string series = printable(best_.setting.series);
        if (!best_.share) {
            const bool one_of_several = !series.empty() && contest_.candidates.size() > 1;
            return fmt::format("Imported: {}{} ({})", one_of_several ? series + " is fastest, at " : "",
                               best_time(), best_rate());
        }
        std::string text = fmt::format("Imported: {} is fastest{}, at {}", subject(*contest_.fastest),
                                       series.empty() ? "" : " (" + series + ")", best_time());
        if (gain_.value >= least_gain) {
            text += fmt::format(", {} faster than {}", factor_text(gain_.value), best_single());
        }
        return text;
    }

    [[nodiscard]] std::string single_sentence() const {
        if (contest_.split == nullptr && contest_.alone.size() == 1) {
            return as_sentence(fmt::format("{} takes {} ({})", best_single(), best_time(), best_rate()));
        }
        std::string text = (contest_.split == nullptr ? "Use " : "Do not split: use ") + best_single();
        const Point* second = nullptr;
        for (const auto& entry : contest_.alone) {
            if (entry.second != contest_.single) {
                keep_faster(second, *entry.second);
            }
        }
        if (second == nullptr) {
            return text;
        }
        const bool alike = variant(*second) == variant(*contest_.single);
        const std::string rival = alike ? division_phrase(run_, *second) : subject(*second);
        if (ties_with(*second, best_.timing)) {
            return fmt::format("{}, or {}, which cannot be told from it", text, rival);
        }
        return fmt::format("{}, {} faster than {}", text,
                           factor_text(ratio_of(measured(*second), best_.timing).value), rival);
    }

    [[nodiscard]] std::string unclear_sentence() const {
        if (&point_ != contest_.fastest) {
            return fmt::format("Unclear: use {}, as no split has proved faster", subject(point_));
        }
        std::string doubt = "noise could hide a gain from splitting";
        if (contest_.single == nullptr) {
            doubt = "no device was measured alone";
        } else if (contest_.untimed_rival) {
            doubt = alone(*contest_.untimed_rival) + " was not measured and may be faster";
        } else if (!gain_.interval) {
            doubt = "there are too few samples to be sure";
        } else if (contest_.fastest == contest_.split) {
            doubt = "cannot be told from " + best_single();
        }
        return fmt::format("Unclear: {} was fastest, at {}, but {}", subject(*contest_.fastest), best_time(),
                           doubt);
    }

    [[nodiscard]] std::string certainty() const {
        if (const WorkloadKind* kind = find_kind(run_.plan.workload); kind != nullptr && kind->indivisible) {
            return "";
        }
        if (contest_.single == nullptr || contest_.untimed_rival) {
            return fmt::format("Measure {} too, to learn whether splitting pays.",
                               run_.plan.devices.size() > 2 ? "each device alone" : "the shares 0% and 100%");
        }
        if (contest_.split == nullptr) {
            return best_.setting.shares.size() > 1 ? "No split was measured." : "";
        }
        if (const double possible = contest_.possible_gain.value_or(INFINITY);
            verdict_.kind == VerdictKind::single && possible < ruled_out_gain) {
            return fmt::format("At the devices' own rates, sharing the work could add {:.1f}% at most.",
                               std::max(100 * (possible - 1), 0.1));
        }
        if (is_capped()) {
            return fmt::format("The best split moves {} of the work, which can gain {:.1f}% at most.",
                               format_share(std::round(1000 * (1 - 1 / gain_.value)) / 1000),
                               100 * (gain_.value - 1));
        }
        if (!gain_.interval) {
            return fmt::format("An interval needs {} samples of each point.", fewest_samples_for_interval);
        }
        const char* basis = verdict_.confirmed ? " on fresh samples" : "";
        if (verdict_.kind == VerdictKind::split) {
            return fmt::format("The gain is {}{}.", ratio_text(gain_),
                               verdict_.confirmed ? ", confirmed on fresh samples"
                                                  : ", not confirmed on fresh samples");
        }
        // The headline has named the method.
        const bool is_alike = allows_emulation(run_.plan) && variant(*contest_.split) == variant(point_) &&
                              best_single() == subject(point_);
        return fmt::format("The best split, {}, runs at {} the speed of {}{}.{}",
                           is_alike ? division_phrase(run_, *contest_.split) : subject(*contest_.split),
                           ratio_text(gain_), is_alike ? division_phrase(run_, point_) : best_single(), basis,
                           verdict_.kind == VerdictKind::unclear ? " More samples would settle it." : "");
    }

    /// Whether the gain that the verdict gives is that of the moved work, since the measured one is larger.
    [[nodiscard]] bool is_capped() const { return contest_.sliver_gain == gain_.value; }

    [[nodiscard]] std::string side_effect() const {
        const double explained = std::min(
            contest_.sliver_gain.value_or(INFINITY),
            verdict_.kind == VerdictKind::single ? contest_.possible_gain.value_or(INFINITY) : INFINITY);
        if (std::isinf(explained)) {
            return "";
        }
        const Ratio seen = seen_gain(contest_);
        return seen.interval && seen.interval->low > std::max(explained, least_gain)
                   ? fmt::format("That {} ran at {} the speed is a side effect, on caches or the link, that "
                                 "another program may not see.",
                                 subject(*contest_.split), ratio_text(seen))
                   : "";
    }

    [[nodiscard]] std::string busy_cores() const {
        const Ratio gain = verdict_.busy_gain.value_or(Ratio{});
        return gain.interval && gain.interval->low > 1 && gain.value >= least_gain
                   ? fmt::format("Merely keeping the CPU's cores busy makes {} {} as fast, which no split is "
                                 "credited with.",
                                 best_single(), ratio_text(gain))
                   : "";
    }

    [[nodiscard]] std::string ended_with() const {
        const std::vector<DeviceWork>& work = point_.work;
        std::vector<std::string> parts;
        for (std::size_t device = 1; device < work.size(); ++device) {
            parts.push_back(fmt::format("{} {}with {}", device_phrase(run_, static_cast<int>(device)),
                                        parts.empty() ? "ended " : "", format_share(work[device].share)));
        }
        return parts.empty() ? "" : as_sentence(listed(parts) + ".");
    }

    [[nodiscard]] std::string ties() const {
        if (best_.setting.strategy == Strategy::dynamic && best_.share) {
            return ended_with();
        }
        if (!verdict_.tied) {
            return "";
        }
        const Interval range = *verdict_.tied;
        std::set<double> elsewhere;
        for (const Point* point : contest_.candidates) {
            const std::vector<double>& shares = point->setting.shares;
            if (shares.size() == 2 && (shares[1] < range.low || shares[1] > range.high) &&
                point->setting.method == best_.setting.method &&
                point->setting.block == best_.setting.block && !sole_device(*point) &&
                ties_with(*point, best_.timing) && !has_lost_afresh(contest_, *point)) {
                elsewhere.insert(shares[1]);
            }
        }
        std::vector<std::string> parts;
        if (range.low < range.high) {
            parts.push_back(fmt::format("{} to {}", format_share(range.low), format_share(range.high)));
        }
        if (elsewhere.size() > 3) {
            parts.push_back(fmt::format("{} scattered ones", elsewhere.size()));
        } else {
            for (const double share : elsewhere) {
                parts.push_back(format_share(share));
            }
        }
        return parts.empty() ? ""
                             : fmt::format("Shares that cannot be told from the best: {}.", listed(parts));
    }

    [[nodiscard]] std::string unmeasured() const {
        std::vector<std::string> missing;
        for (int device = 0; device < static_cast<int>(run_.plan.devices.size()); ++device) {
            if (!contest_.alone.contains(device)) {
                missing.push_back(device_phrase(run_, device));
            }
        }
        if (missing.empty() || contest_.single == nullptr || contest_.untimed_rival) {
            return "";
        }
        return fmt::format("Not timed alone: {}.", listed(missing));
    }

    [[nodiscard]] std::string rounding() const {
        const std::optional<Shares> shares = rounded_shares(point_);
        return shares ? fmt::format("The work divides only coarsely, so that share was really {}.",
                                    format_shares(*shares))
                      : "";
    }

    const Verdict& verdict_;
    const Best& best_;
    const Point& point_; ///< That of `best_`.
    const Contest& contest_;
    const Run& run_;
    Ratio gain_;
};

std::string without_candidates(const Contest& contest, const Plan& plan) {
    std::vector<std::string> parts;
    parts.reserve(contest.peers.size());
    for (const auto& [strategy, peer] : contest.peers) {
        parts.push_back(fmt::format("{} takes {}", baseline_phrase(plan, strategy),
                                    format_seconds(measured(*peer).median_s)));
    }
    if (!parts.empty()) {
        return "Baselines only: " + listed(parts);
    }
    return "No answer: " + (contest.causes.size() == 1 && !contest.causes.begin()->empty()
                                ? printable(*contest.causes.begin())
                                : "no point of this size has a time");
}

} // namespace

void put_into_words(Verdict& verdict, const Contest& contest, const Run& run) {
    std::vector<std::string> details;
    if (verdict.best) {
        const Narrator narrator(verdict, *verdict.best, contest, run);
        verdict.sentence = narrator.sentence();
        details = narrator.details();
    } else {
        verdict.sentence = without_candidates(contest, run.plan);
    }
    if (contest.faulty > 0) {
        details.push_back(fmt::format("{} wrong or failed point{} left out.", contest.faulty,
                                      contest.faulty == 1 ? " is" : "s are"));
    }
    for (const std::string& detail : details) {
        verdict.detail += verdict.detail.empty() || detail.empty() ? detail : " " + detail;
    }
}

} // namespace splitpoint::analysis
