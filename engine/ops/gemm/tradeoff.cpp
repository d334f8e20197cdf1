#include "engine/ops/gemm/tradeoff.hpp"

#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/sampling.hpp"
#include "engine/core/plan/tradeoff.hpp"
#include "engine/core/statistics/statistics.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/ops/gemm/problem.hpp"
#include "engine/ops/gemm/reference.hpp"
#include "engine/runtime/execute/clock.hpp"

#include <fmt/core.h>

#include <cmath>
#include <list>
#include <random>

namespace splitpoint::ops::gemm {
namespace {

std::vector<double> all_on(const execute::Unit& unit) {
    std::vector<double> shares(unit.machine.size());
    shares[unit.index] = 1;
    return shares;
}

/// What emulation may err by in an element. Its result is rounded too, and what it declines errs natively.
double element_bound(const Gemm& product, double accuracy, const Emulated& emulated) {
    constexpr double roundings = 32;
    const std::int64_t native_terms =
        accuracy == 0 || emulated.declined > 0 ? product.k * element_parts(product.precision) : 0;
    return accuracy + (roundings + static_cast<double>(native_terms)) * 0x1p-53;
}

class TradeoffStudy {
public:
    TradeoffStudy(const Plan& plan, execute::Unit& unit, Operands& operands, const Verifier& verifier,
                  const Reporter& reporter)
        : plan_(plan), unit_(unit), operands_(operands), verifier_(verifier),
          reporter_(reporter), shape_{operands.product().m, operands.product().n, operands.product().k},
          reference_(operands.product(), restarted(operands), plan.seed, unit.machine.helpers()) {}

    Tradeoff run() {
        enter({.precision = plan_.precision}, operands_, verifier_);
        const double wanted = accuracy_of(plan_);
        enter_emulated(0);
        if (wanted > 0) {
            enter_emulated(wanted);
        }
        enter_rounded(tradeoff::rounded(plan_).precision);
        if (!is_complex(plan_.precision)) {
            enter_rounded(Precision::tf32);
        }
        for (const double accuracy : tradeoff::ladder) {
            if (!has_time_for_more()) {
                remark("tradeoff-cut",
                       "some accuracies were left out to save time; a larger --budget adds them");
                break;
            }
            // A closer one would take the same moduli.
            if (accuracy > 5 * wanted || 5 * accuracy < wanted) {
                enter_emulated(accuracy);
                drop_last_if_repeated();
            }
        }
        sample();
        for (const auto& [code, remarks] : remarks_) {
            reporter_.warn({code, fmt::format("In time against error at size {}, {}.", format_shape(shape_),
                                              joined(remarks, "; "))});
        }
        Tradeoff result{unit_.index};
        std::ranges::transform(entrants_, std::back_inserter(result.alternatives), &Entrant::alternative);
        return result;
    }

private:
    struct Entrant {
        Alternative alternative;
        std::unique_ptr<Trial> trial; ///< Null if it is wrong.
        std::vector<double> samples_s;
    };

    static const kernels::HostOperands& restarted(Operands& operands) {
        operands.reset_result(false);
        return operands.host();
    }

    void remark(const char* code, std::string text) { remarks_[code].push_back(std::move(text)); }

    /// The others are still of use without it.
    void attempt(const Alternative& alternative, const std::function<void()>& action) {
        try {
            action();
        } catch (const std::exception& error) {
            remark("tradeoff-gap",
                   fmt::format("{} is left out: {}", format_alternative(alternative), error.what()));
        }
    }

    void enter_emulated(double accuracy) {
        const Alternative alternative{plan_.precision, Method::emulated, accuracy};
        attempt(alternative, [&] { enter(alternative, operands_, verifier_); });
    }

    /// Two accuracies may come to the same computation, as all do for small whole numbers.
    void drop_last_if_repeated() {
        const Entrant& last = entrants_.back();
        const auto is_same = [&](const Entrant& other) {
            return other.trial && other.alternative.method == Method::emulated &&
                   other.alternative.moduli == last.alternative.moduli &&
                   other.alternative.error == last.alternative.error;
        };
        if (last.trial && last.alternative.accuracy > 0 && last.alternative.accuracy != accuracy_of(plan_) &&
            std::any_of(entrants_.begin(), entrants_.end() - 1, is_same)) {
            entrants_.pop_back();
        }
    }

    void enter_rounded(Precision precision) {
        if (unit_.info.unsupported.contains(precision) ||
            (unit_.processor && unit_.processor->computes_in(precision) != precision)) {
            return;
        }
        attempt({.precision = precision}, [&] {
            Operands& rounded =
                rounded_ ? *rounded_ : rounded_.emplace(tradeoff::rounded(plan_), shape_, unit_.machine);
            Gemm product = rounded.product();
            product.precision = precision;
            enter({.precision = precision}, rounded,
                  {product, restarted(rounded), plan_.a_file.empty() ? Data::random : Data::any, plan_.seed,
                   unit_.machine.helpers()});
        });
    }

    void enter(Alternative alternative, Operands& operands, const Verifier& verifier) {
        const std::string name = format_alternative(alternative);
        reporter_.announce("time against error: checking " + name);
        const bool emulates = alternative.method == Method::emulated;
        Plan own = plan_;
        own.precision = alternative.precision;
        Divider& divider = dividers_.emplace_back(
            divider_of(operands, own, unit_.machine,
                       emulates ? std::optional(Emulation{alternative.accuracy}) : std::nullopt));
        std::unique_ptr<Trial> trial = divider.prepare({.shares = all_on(unit_)});
        const Execution first = trial->execute(Purpose::check);
        const Emulated emulated = first.work[unit_.index].emulated.value_or(Emulated{});
        const SampledErrors errors = reference_.errors_of(operands.host().c, alternative.precision);
        std::optional<std::string> fault = verifier.check(alternative.accuracy).fault;
        if (emulates && errors.element > element_bound(operands.product(), alternative.accuracy, emulated)) {
            fault = fmt::format("an element errs by {} of |A||B|", format_error(errors.element));
        }
        const bool is_finite = std::isfinite(errors.relative + errors.element);
        if (!emulates && (fault || !is_finite)) {
            throw std::runtime_error(fault.value_or("its result is not finite"));
        }
        if (fault) {
            remark("tradeoff-wrong", fmt::format("{} is wrong: {}", name, *fault));
            trial.reset();
        } else if (emulated.declined > 0 && emulated.fraction > 0) {
            remark("tradeoff-declined", fmt::format("{} left {} of the work to native arithmetic", name,
                                                    format_share(emulated.declined)));
        }
        alternative.moduli = emulated.moduli;
        alternative.error = errors.relative;
        alternative.element_error = errors.element;
        if (is_finite) {
            entrants_.push_back({alternative, std::move(trial)});
            round_s_ += first.seconds;
        }
    }

    bool has_time_for_more() const {
        const double each_s = round_s_ / static_cast<double>(entrants_.size());
        return plan_.samples > 0 || (1 + sampling::fewest_samples) * (round_s_ + each_s) <=
                                        tradeoff::ladder_budget * plan_.budget_s;
    }

    bool wants_round(int rounds, double spent_s) const {
        if (plan_.samples > 0 || rounds < sampling::fewest_samples) {
            return rounds < (plan_.samples > 0 ? plan_.samples : sampling::fewest_samples);
        }
        const auto is_loose = [&](const Entrant& entrant) {
            return entrant.trial && !analysis::is_tight(entrant.alternative.timing, plan_.tolerance);
        };
        return rounds < tradeoff::most_samples && spent_s < tradeoff::sampling_budget * plan_.budget_s &&
               (rounds < sampling::enough_to_stop || std::ranges::any_of(entrants_, is_loose));
    }

    /// All stay to the end, so that they see the same drift.
    void sample() {
        constexpr double announce_every_s = 0.25;
        std::vector<Entrant*> turns;
        for (Entrant& entrant : entrants_) {
            if (entrant.trial) {
                turns.push_back(&entrant);
            }
        }
        std::mt19937_64 shuffler(plan_.seed);
        const double start_s = execute::now_s();
        double announced_s = -announce_every_s;
        for (int round = 0; wants_round(round, execute::now_s() - start_s); ++round) {
            if (const double spent_s = execute::now_s() - start_s;
                spent_s >= announced_s + announce_every_s) {
                reporter_.announce(fmt::format("time against error: sample {}", round + 1));
                announced_s = spent_s;
            }
            std::ranges::shuffle(turns, shuffler);
            for (Entrant* entrant : turns) {
                double seconds = entrant->trial->execute(Purpose::sample).seconds;
                if (seconds < sampling::warmed_below_s) {
                    seconds = entrant->trial->execute(Purpose::sample).seconds;
                }
                entrant->samples_s.push_back(seconds);
                entrant->alternative.timing =
                    analysis::summarise(entrant->samples_s, schedule::flops_of(operands_.product()));
            }
        }
    }

    const Plan& plan_;
    execute::Unit& unit_;
    Operands& operands_;
    const Verifier& verifier_;
    const Reporter& reporter_;
    Shape shape_;
    Reference reference_;
    std::optional<Operands> rounded_;
    std::list<Divider> dividers_;
    std::vector<Entrant> entrants_;
    double round_s_ = 0;                                      ///< One execution of each.
    std::map<std::string, std::vector<std::string>> remarks_; ///< By the code of their warning.
};

} // namespace

int quickest_emulator(Divider& emulating) {
    std::optional<std::pair<double, int>> quickest;
    std::vector<std::string> obstacles;
    for (const execute::Unit& unit : emulating.machine()) {
        try {
            const std::pair own{emulating.estimate(all_on(unit)).second[unit.index], unit.index};
            quickest = std::min(own, quickest.value_or(own));
        } catch (const std::exception& error) {
            obstacles.emplace_back(error.what());
        }
    }
    if (!quickest) {
        throw Unsuitable(joined(obstacles, "; "));
    }
    return quickest->second;
}

Tradeoff time_tradeoff(const Plan& plan, execute::Unit& unit, Operands& operands, const Verifier& verifier,
                       const Reporter& reporter) {
    return TradeoffStudy(plan, unit, operands, verifier, reporter).run();
}

} // namespace splitpoint::ops::gemm
