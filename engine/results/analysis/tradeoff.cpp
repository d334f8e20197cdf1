#include "engine/results/analysis/tradeoff.hpp"

#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/tradeoff.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/contest.hpp"
#include "engine/results/analysis/curves.hpp"
#include "engine/results/analysis/sizes.hpp"
#include "engine/results/analysis/wording.hpp"

#include <fmt/core.h>

namespace splitpoint::analysis {
namespace {

/// The worst of a billion errors is about this many times the worst of the few thousand that are sampled.
constexpr double unsampled_errors = 2;

std::string with_moduli(const Alternative& alternative) {
    return format_alternative(alternative) +
           (alternative.moduli > 0 ? fmt::format(" ({} moduli)", alternative.moduli) : "");
}

class TradeoffJudge {
public:
    TradeoffJudge(const Run& run, const TradeoffAnswer& answer)
        : run_(run), answer_(answer), native_(*answer.native), wanted_(accuracy_of(run.plan)) {
        answer_.limit = wanted_ > 0 ? wanted_ : native_.element_error;
        for (const Alternative& each : answer.tradeoff->alternatives) {
            if (!is_wrong(each) && !was_declined(each)) {
                timed_.push_back(&each);
            }
        }
        std::ranges::stable_sort(timed_, {}, [](const Alternative* each) { return each->timing.median_s; });
        std::ranges::copy_if(timed_, std::back_inserter(accurate_),
                             [&](const Alternative* each) { return is_accurate(*each); });
    }

    TradeoffAnswer judge() {
        if (accurate_.empty()) {
            const Alternative& best = **std::ranges::min_element(timed_, {}, &Alternative::element_error);
            answer_.sentence = fmt::format("{}, nothing is accurate enough; {} comes nearest, with {}",
                                           setting(), with_moduli(best), format_error(best.element_error));
            answer_.detail = joined(doubts(nullptr), " ");
            return answer_;
        }
        const auto promised =
            std::ranges::find_if(accurate_, [&](const Alternative* each) { return promises(*each); });
        const Alternative* sure = promised == accurate_.end() ? nullptr : *promised;
        // A promise, and then native arithmetic, is given up only for a gain that is real.
        const Alternative* native = is_accurate(native_) ? &native_ : nullptr;
        sure = sure == nullptr ? sure : unless_beaten(native, *sure);
        const Alternative& fastest = *unless_beaten(sure, *accurate_.front());
        answer_.fastest = &fastest;
        answer_.is_promised = promises(fastest);
        if (&fastest != &native_) {
            answer_.gain = gain_of(fastest, native_);
        }
        std::vector<std::string> details{&fastest == &native_ ? word_native() : word_gain(fastest)};
        if (!answer_.is_promised) {
            details.push_back(
                fmt::format("Its error of {} was seen in a sample of the elements, and is no bound.",
                            format_error(fastest.element_error)));
            details.push_back(sure == nullptr ? "" : word_promise(*sure));
        }
        std::ranges::copy(doubts(&fastest), std::back_inserter(details));
        answer_.detail = joined(details, " ");
        return answer_;
    }

private:
    bool promises(const Alternative& each) const {
        return each.precision == native_.precision && each.accuracy <= wanted_;
    }

    bool is_accurate(const Alternative& each) const {
        return promises(each) ? wanted_ == 0 || each.element_error <= wanted_
                              : unsampled_errors * each.element_error <= answer_.limit;
    }

    /// It was picked among all that are accurate enough.
    Ratio gain_of(const Alternative& picked, const Alternative& rival) const {
        return widened(ratio_of(rival.timing, picked.timing), accurate_.size() - 1);
    }

    bool beats(const Alternative& picked, const Alternative& rival) const {
        const Ratio gain = gain_of(picked, rival);
        return gain.interval && gain.interval->low > least_gain;
    }

    const Alternative* unless_beaten(const Alternative* holder, const Alternative& challenger) const {
        return holder == nullptr || beats(challenger, *holder) ? &challenger : holder;
    }

    /// The fastest other one that is accurate enough, or null.
    const Alternative* rival_of(const Alternative& chosen) const {
        const auto found =
            std::ranges::find_if(accurate_, [&](const Alternative* each) { return each != &chosen; });
        return found == accurate_.end() ? nullptr : *found;
    }

    std::string setting() const {
        return fmt::format("For {} on {} alone",
                           wanted_ > 0 ? "an error under " + spell_scalar(wanted_) : "native accuracy",
                           device_phrase(run_, answer_.tradeoff->device));
    }

    /// These two write the sentence, and return the first detail.
    std::string word_native() {
        const Alternative* rival = rival_of(native_);
        const std::string name = format_alternative(native_);
        answer_.sentence = fmt::format("{}, {}: {}", setting(),
                                       rival == nullptr         ? "only " + name + " will do"
                                       : beats(native_, *rival) ? name + " is the fastest"
                                                                : "nothing is clearly faster than " + name,
                                       format_seconds(native_.timing.median_s));
        return rival == nullptr ? ""
                                : fmt::format("By comparison, {} takes {} as long.", with_moduli(*rival),
                                              ratio_text(gain_of(native_, *rival)));
    }

    std::string word_gain(const Alternative& fastest) {
        const Alternative* rival = rival_of(fastest);
        const bool is_tied = rival != nullptr && !beats(fastest, *rival);
        answer_.sentence = fmt::format("{}, {} is {}{}: {}, {} the speed of {}", setting(),
                                       with_moduli(fastest), is_tied ? "among the fastest" : "the fastest",
                                       answer_.is_promised ? "" : " on these operands",
                                       format_seconds(fastest.timing.median_s),
                                       ratio_text(gain_of(fastest, native_)), format_alternative(native_));
        if (!is_accurate(native_)) {
            answer_.sentence += ", which errs by " + format_error(native_.element_error);
        }
        return is_tied ? fmt::format("It cannot be told from {}.", with_moduli(*rival)) : "";
    }

    std::string word_promise(const Alternative& sure) const {
        return fmt::format("To be sure of every element, take {}: {}{}.", with_moduli(sure),
                           format_seconds(sure.timing.median_s),
                           &sure == &native_ ? "" : ", " + ratio_text(gain_of(sure, native_)));
    }

    /// What a reader of the chart would otherwise wonder about.
    std::vector<std::string> doubts(const Alternative* fastest) const {
        std::vector<std::string> sentences;
        for (const Alternative* each : timed_) {
            if (!is_accurate(*each) && each->element_error <= answer_.limit &&
                (fastest == nullptr || beats(*each, *fastest))) {
                sentences.push_back(fmt::format("At {}, the error of {} is too near the limit to rely on.",
                                                format_error(each->element_error),
                                                format_alternative(*each)));
                break;
            }
        }
        const auto note = [&](bool (*applies)(const Alternative&), const char* opening) {
            std::vector<std::string> names;
            for (const Alternative& each : answer_.tradeoff->alternatives) {
                if (applies(each)) {
                    names.push_back(format_alternative(each));
                }
            }
            sentences.push_back(names.empty() ? "" : opening + listed(names) + ".");
        };
        note(was_declined, "The accuracy cannot be promised for these operands by ");
        note(is_wrong, "A wrong result came from ");
        sentences.emplace_back(native_.timing.interval_s ? ""
                                                         : "There are too few samples to tell times apart.");
        return sentences;
    }

    const Run& run_;
    TradeoffAnswer answer_;
    const Alternative& native_;
    double wanted_;
    std::vector<const Alternative*> timed_; ///< The fastest first, as in the next.
    std::vector<const Alternative*> accurate_;
};

std::optional<TradeoffAnswer> answer_to(const Run& run, const Study& study) {
    if (!study.tradeoff) {
        return std::nullopt;
    }
    for (const Alternative& each : study.tradeoff->alternatives) {
        if (each.method == Method::native && each.precision == run.plan.precision && !is_wrong(each)) {
            return TradeoffJudge(run, {study.shape, &*study.tradeoff, &each}).judge();
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<TradeoffAnswer> tradeoff_answer(const Run& run, const Shape& shape) {
    const Study* study = study_of(run, shape);
    return study == nullptr ? std::nullopt : answer_to(run, *study);
}

std::vector<TradeoffAnswer> tradeoff_answers(const Run& run) {
    std::vector<TradeoffAnswer> answers;
    for (const Study& study : run.studies) {
        if (std::optional<TradeoffAnswer> answer = answer_to(run, study)) {
            answers.push_back(std::move(*answer));
        }
    }
    std::ranges::sort(answers, ByWork(), &TradeoffAnswer::shape);
    return answers;
}

std::string tradeoff_text(const Run& run, const Shape& shape) {
    const std::optional<TradeoffAnswer> answer = tradeoff_answer(run, shape);
    return answer ? joined({answer->sentence + ".", answer->detail}, " ") : "";
}

bool is_wrong(const Alternative& alternative) {
    return !(alternative.timing.median_s > 0);
}

bool was_declined(const Alternative& alternative) {
    return alternative.method == Method::emulated && alternative.moduli == 0 && !is_wrong(alternative);
}

} // namespace splitpoint::analysis
