#pragma once

#include "kernels/api/precision.hpp"

#include <span>

/// Which moduli emulation has, and how many of them an accuracy takes.
namespace splitpoint::kernels {

/// Fewer would leave a line no digits.
inline constexpr int fewest_moduli = 3;

/// Pairwise coprime, largest first, and with a product under 2^126. Those for complex numbers each have a
/// square root of -1, so that a complex product takes two real ones and not three.
std::span<const int> moduli_of(Precision precision);

/// The 2-norm to which a line may be scaled, so that the first `count` moduli determine its dot products.
double radius_of(Precision precision, int count);

/// What scaling and rounding do to the lines of a panel, at worst.
struct Coarseness {
    double step = 0;     ///< Between neighbouring values, over the line's 2-norm. 0 if nothing is rounded.
    double flatness = 1; ///< The line's 1-norm, over that of a constant line with the same 2-norm.
};

/// The cosine of the angle between the magnitudes of a row and those of a column is their element of |A||B|,
/// over both 2-norms. Returns the least cosine at which the element has the accuracy of an EmulatedCall.
double cosine_needed(Precision precision, std::int64_t depth, double accuracy, const Coarseness& a,
                     const Coarseness& b);

/// The count that evenly distributed random operands take.
int usual_moduli(Precision precision, std::int64_t depth, double accuracy);

/// The count to make room for. Operands that need more are multiplied natively.
int most_moduli(Precision precision, std::int64_t depth, double accuracy);

} // namespace splitpoint::kernels
