#include "engine/library/api/front_end.hpp"

#include "engine/core/text/format.hpp"
#include "engine/library/api/engine.hpp"
#include "engine/library/api/report.hpp"

namespace splitpoint::front_end {
namespace {

thread_local constinit library::KeptText refusal;
thread_local constinit library::KeptText lack_of_policy;

} // namespace

bool takes(kernels::Precision precision, const offload::Likeness& like) noexcept {
    if (library::threshold().is_above(like)) {
        return false;
    }
    const library::SharedChoice choice = library::chosen_so_far();
    return !choice || choice->rule_for(precision, like) != nullptr;
}

offload::Reply offer(const offload::Call& call) noexcept {
    const offload::KeptThreadState kept;
    try {
        const offload::Likeness like = call.likeness();
        const library::SharedChoice choice =
            library::threshold().is_above(like) ? nullptr : library::chosen();
        const offload::BoardRule* rule = choice ? choice->rule_for(call.precision, like) : nullptr;
        if (rule == nullptr) {
            refusal.set(library::threshold().reason);
            return {offload::Fate::stayed};
        }
        const library::Outcome outcome = library::perform(*choice, *rule, call);
        refusal.set(outcome.trouble);
        return outcome.reply;
    } catch (const std::exception& error) {
        refusal.set(error.what());
        return {offload::Fate::device_failed};
    }
}

const char* last_refusal() noexcept {
    return refusal.get();
}

const char* use_stored_policy(const char* database) noexcept {
    const offload::KeptThreadState kept;
    try {
        const library::SharedChoice choice = library::stored_choice(database);
        library::choose(choice);
        if (!choice->lack.empty()) {
            return lack_of_policy.set(choice->lack);
        }
        return choice->orders.least_flops < HUGE_VAL
                   ? nullptr
                   : "the CPU alone is the choice at every size of the policy";
    } catch (const std::exception& error) {
        return lack_of_policy.set(error.what());
    }
}

extern "C" offload::Reply splitpoint_offload_3(offload::Board& board, const offload::BoardRule& rule,
                                               const offload::Call& call) noexcept {
    const offload::KeptThreadState kept;
    try {
        return library::perform_for(board, rule, call);
    } catch (const std::exception& error) {
        board.failure.say(printable(error.what()).c_str());
        return {offload::Fate::device_failed};
    }
}

static_assert(std::is_same_v<decltype(splitpoint_offload_3), offload::EngineEntry>);

} // namespace splitpoint::front_end
