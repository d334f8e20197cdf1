#include "kernels/api/moduli.hpp"

#include "kernels/api/emulation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace splitpoint::kernels {
namespace {

constexpr std::array real_moduli{256, 255, 253, 251, 247, 241, 239, 233,
                                 229, 227, 223, 217, 211, 199, 197, 193};
constexpr std::array complex_moduli{241, 233, 229, 221, 205, 197, 193, 181, 173,
                                    157, 149, 137, 113, 109, 101, 97,  89};

constexpr double unit_roundoff = 0x1p-53;

} // namespace

std::span<const int> moduli_of(Precision precision) {
    return is_complex(precision) ? std::span<const int>(complex_moduli) : real_moduli;
}

double radius_of(Precision precision, int count) {
    double product = 1;
    for (const int modulus : moduli_of(precision).first(count)) {
        product *= modulus;
    }
    // A dot product must stay clear of half the moduli's product, and rounding may lengthen a line.
    return std::sqrt(0.49 * product) - std::sqrt(most_emulated_depth);
}

double cosine_needed(Precision precision, std::int64_t depth, double accuracy, const Coarseness& a,
                     const Coarseness& b) {
    const auto terms = static_cast<double>(depth);
    // Both parts of a complex number are rounded.
    const double step_a = a.step * std::sqrt(element_parts(precision));
    const double step_b = b.step * std::sqrt(element_parts(precision));
    const double worst =
        (step_a * b.flatness + step_b * a.flatness) * std::sqrt(terms) / 2 + step_a * step_b * terms / 4;
    if (accuracy > 0) {
        return worst / accuracy;
    }
    // Native arithmetic errs by `depth` roundoffs at worst, and by about one where errors have random signs.
    const double typical = std::hypot(step_a, step_b) / std::sqrt(12);
    return std::max(worst / terms, typical) / unit_roundoff;
}

int usual_moduli(Precision precision, std::int64_t depth, double accuracy) {
    const double flatness = is_complex(precision) ? 0.937 : 0.866;
    const double norm = std::sqrt(static_cast<double>(depth * element_parts(precision)) / 3);
    int count = fewest_moduli;
    for (; count < std::ssize(moduli_of(precision)); ++count) {
        const Coarseness lines{std::ldexp(1, -std::ilogb(radius_of(precision, count) / norm)) / norm,
                               flatness};
        if (cosine_needed(precision, depth, accuracy, lines, lines) <= 2 * flatness * flatness - 1) {
            break;
        }
    }
    return count;
}

int most_moduli(Precision precision, std::int64_t depth, double accuracy) {
    constexpr int spare = 3;
    return std::min(usual_moduli(precision, depth, accuracy) + spare,
                    static_cast<int>(moduli_of(precision).size()));
}

} // namespace splitpoint::kernels
