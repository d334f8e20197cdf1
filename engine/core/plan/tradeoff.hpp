#pragma once

#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/study.hpp"

#include <array>

/// What a study of time against error compares. The worker follows this, and estimates count on it.
namespace splitpoint::tradeoff {

/// Accuracies that show what each digit costs. Where time is short, the last are left out.
inline constexpr std::array ladder{1e-6, 1e-9, 1e-12, 1e-3};

/// The part of a size's budget that sampling may take.
inline constexpr double sampling_budget = 0.25;
/// The ladder is cut short where even the fewest samples would take this many budgets.
inline constexpr double ladder_budget = 2;
inline constexpr int most_samples = 60;

inline bool is_studied(const Plan& plan) {
    return (plan.goal == Goal::sweep || plan.goal == Goal::find) && allows_emulation(plan);
}

/// The plan for the same operands, rounded to single precision.
inline Plan rounded(Plan plan) {
    plan.precision = is_complex(plan.precision) ? Precision::c64 : Precision::f32;
    return plan;
}

} // namespace splitpoint::tradeoff

namespace splitpoint {

/// `native f64`, `emulation to 1e-08`, `emulation at native accuracy`
inline std::string format_alternative(const Alternative& alternative) {
    if (alternative.method != Method::emulated) {
        const bool is_double = real_precision(alternative.precision) == Precision::f64;
        return (is_double ? "native " : "") + std::string(name_of(alternative.precision));
    }
    return alternative.accuracy > 0 ? "emulation to " + spell_scalar(alternative.accuracy)
                                    : "emulation at native accuracy";
}

} // namespace splitpoint
