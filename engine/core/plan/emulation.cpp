#include "engine/core/plan/emulation.hpp"

#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "kernels/api/emulation.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint {
namespace {

constexpr double finest_accuracy = 1e-15;
constexpr double coarsest_accuracy = 1e-2;
/// What adding up fractions may leave over.
constexpr double fraction_slack = 1e-9;

constexpr const char* why_declined = "operands hold NaN, Inf, or extreme or widely spread exponents";

bool has_run_for_emulation(const Point& point) {
    return point.setting.method == Method::emulated && !point.work.empty();
}

} // namespace

bool allows_emulation(const Plan& plan) {
    return std::ranges::count(plan.methods, Method::emulated) > 0;
}

bool allows_native(const Plan& plan) {
    return !allows_emulation(plan) || std::ranges::count(plan.methods, Method::native) > 0;
}

bool may_ask_for_emulation(const Plan& plan) {
    return find_method(plan, Method::emulated) != nullptr && kernels::can_emulate(plan.precision);
}

double accuracy_of(const Plan& plan) {
    return kinds::accuracy.of(plan).real;
}

void check_emulation(const Plan& plan) {
    const bool has_baseline = std::ranges::count(plan.strategies, Strategy::cublas_emulated) > 0;
    if ((allows_emulation(plan) || has_baseline) && !kernels::can_emulate(plan.precision)) {
        throw InputError(fmt::format("the {} needs the precision f64 or c128, not {}",
                                     allows_emulation(plan) ? "method emulated" : "strategy cublas-emulated",
                                     name_of(plan.precision)));
    }
    const Scalar accuracy = kinds::accuracy.of(plan);
    if (accuracy == 0) {
        return;
    }
    if (accuracy.imaginary != 0 || !(accuracy.real >= finest_accuracy) || accuracy.real > coarsest_accuracy) {
        throw InputError(fmt::format("the accuracy must be a real number from {} to {}, not {}",
                                     finest_accuracy, coarsest_accuracy, spell_scalar(accuracy)));
    }
    if (!allows_emulation(plan)) {
        throw InputError("an accuracy applies only to the method emulated; add --methods native,emulated");
    }
}

std::string methods_phrase(const Plan& plan) {
    if (!allows_emulation(plan)) {
        return "";
    }
    return allows_native(plan) ? "native and emulated" : "emulated";
}

std::string accuracy_phrase(double accuracy) {
    return accuracy == 0 ? "" : " at accuracy " + spell_scalar(accuracy);
}

std::string emulation_note(const Point& point) {
    if (!has_run_for_emulation(point)) {
        return "";
    }
    const Emulated whole = emulated_in(point).value_or(Emulated{});
    if (whole.fraction == 0) {
        return " (ran natively)";
    }
    return fmt::format(" ({}{} moduli)",
                       whole.fraction < 1 - fraction_slack ? format_share(whole.fraction) + ", " : "",
                       whole.moduli);
}

std::string emulation_account(const Emulated& emulated) {
    const auto part = [](double fraction, const std::string& what) {
        return fraction < fraction_slack
                   ? ""
                   : format_share(fraction > 1 - fraction_slack ? 1 : fraction) + " " + what;
    };
    return joined({part(emulated.fraction, fmt::format("emulated, with up to {} moduli", emulated.moduli)),
                   part(1 - emulated.fraction - emulated.declined, "native, as that ends sooner"),
                   part(emulated.declined, fmt::format("native, as the {}", why_declined))},
                  "; ");
}

std::string emulation_account(const Point& point) {
    return has_run_for_emulation(point) ? emulation_account(emulated_in(point).value_or(Emulated{})) : "";
}

std::optional<Warning> native_label(const Point& point) {
    const Emulated whole = emulated_in(point).value_or(Emulated{});
    if (!has_run_for_emulation(point) || (whole.fraction > 0 && whole.declined == 0)) {
        return std::nullopt;
    }
    return Warning{
        "ran-natively",
        fmt::format("{} ran natively, as {}.",
                    whole.fraction > 0 ? "Part of this product" : "This whole product",
                    whole.declined > 0 ? fmt::format("its {}", why_declined) : "that ends sooner")};
}

} // namespace splitpoint
