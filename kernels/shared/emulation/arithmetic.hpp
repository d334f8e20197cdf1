#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __CUDACC__
#define SPLITPOINT_ANYWHERE __host__ __device__ __forceinline__
#else
#define SPLITPOINT_ANYWHERE inline
#endif

// What emulation does to one element, on any device. CUDA sources include this file, so it keeps to C++17
// and to plain arrays. After scaling it works in integers, which cards with little f64 do at full speed.
// NOLINTBEGIN(*-avoid-c-arrays)
namespace splitpoint::kernels::emulation {

SPLITPOINT_ANYWHERE std::uint64_t bits_of(double value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
}

/// For exponents of normal numbers.
SPLITPOINT_ANYWHERE double power_of_two(int exponent) {
    const std::uint64_t bits = static_cast<std::uint64_t>(exponent + 1023) << 52;
    double value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

SPLITPOINT_ANYWHERE int exponent_of(double value) {
    return static_cast<int>(bits_of(value) >> 52 & 0x7FF) - 1023;
}

SPLITPOINT_ANYWHERE int leading_zeros(std::uint64_t word) {
#ifdef __CUDA_ARCH__
    return __clzll(static_cast<long long>(word));
#else
    return __builtin_clzll(word);
#endif
}

/// `sum` plus the products of the two words' unsigned bytes.
SPLITPOINT_ANYWHERE std::uint32_t dot_of_bytes(std::uint32_t one, std::uint32_t other, std::uint32_t sum) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
    return __dp4a(one, other, sum);
#else
    for (int shift = 0; shift < 32; shift += 8) {
        sum += (one >> shift & 0xFF) * (other >> shift & 0xFF);
    }
    return sum;
#endif
}

SPLITPOINT_ANYWHERE std::uint32_t high_half(std::uint32_t one, std::uint32_t other) {
    return static_cast<std::uint32_t>(std::uint64_t{one} * other >> 32);
}

/// What a survey learns of a line.
struct Line {
    static constexpr int no_bit = 1 << 20;

    double squares = 0;
    double magnitudes = 0;
    int lowest_bit = no_bit; ///< Every part of every element is a multiple of 2 to this power.
    /// Two lines' weights, times the product of their outlines, are at most their cosine.
    float outline_weight = 0;
    double inverse_norm = 0;

    template <int parts>
    SPLITPOINT_ANYWHERE void add(const double* element) {
        double square = 0;
        for (int part = 0; part < parts; ++part) {
            square += element[part] * element[part];
            const std::uint64_t bits = bits_of(element[part]);
            const std::uint64_t digits = bits | std::uint64_t{1} << 52;
            const int bit = exponent_of(element[part]) + 11 - leading_zeros(digits & (0 - digits));
            lowest_bit = bits << 1 != 0 && bit < lowest_bit ? bit : lowest_bit;
        }
        squares += square;
        magnitudes += parts == 1 ? std::fabs(element[0]) : std::sqrt(square);
    }

    SPLITPOINT_ANYWHERE void add(const Line& other) {
        squares += other.squares;
        magnitudes += other.magnitudes;
        lowest_bit = other.lowest_bit < lowest_bit ? other.lowest_bit : lowest_bit;
    }

    /// After the last element.
    SPLITPOINT_ANYWHERE void finish() {
        if (!is_zero() && can_be_scaled()) {
            inverse_norm = 1 / std::sqrt(squares);
            outline_weight = static_cast<float>(inverse_norm / outline_scale());
        }
    }

    SPLITPOINT_ANYWHERE bool is_zero() const { return lowest_bit == no_bit; }

    /// False with a NaN or an infinity, and so near to overflow or underflow that scales would not be
    /// numbers.
    SPLITPOINT_ANYWHERE bool can_be_scaled() const {
        return is_zero() || (squares >= 0x1p-960 && squares <= 0x1p960);
    }

    /// The largest power of 2 that keeps it within `radius`. Being one, it changes no digit.
    SPLITPOINT_ANYWHERE int shift_for(double radius) const {
        return is_zero() ? 0 : exponent_of(radius * inverse_norm);
    }

    /// Turns magnitudes into 7 bits. It suits the elements that carry the line's weight, however few they
    /// are.
    SPLITPOINT_ANYWHERE double outline_scale() const { return is_zero() ? 0 : 64 * magnitudes / squares; }
};

/// An element of a line's outline: its magnitude, rounded down.
template <int parts>
SPLITPOINT_ANYWHERE std::int8_t outline_of(const double* element, double scale) {
    const double real = element[0] * scale;
    const double imaginary = element[parts - 1] * scale;
    const double magnitude = parts == 1 ? std::fabs(real) : std::sqrt(real * real + imaginary * imaginary);
    return static_cast<std::int8_t>(magnitude < 127 ? magnitude : 127);
}

/// A scaled part of an element as a whole number, plus 2^63 so that its bytes have no sign.
SPLITPOINT_ANYWHERE std::uint64_t biased(double scaled) {
#ifdef __CUDA_ARCH__
    const long long whole = __double2ll_rn(scaled);
#else
    const auto whole = static_cast<long long>(std::rint(scaled));
#endif
    return static_cast<std::uint64_t>(whole) ^ std::uint64_t{1} << 63;
}

/// What each byte of an element's parts adds to its residue in one plane.
struct ByteWeights {
    std::uint32_t of_part[2][2]; ///< Of the low word and of the high one.
    std::uint32_t offset;        ///< Takes the bias off, and adds half the modulus.
};

/// What one unit of a residue adds to a number.
struct Weight {
    std::uint32_t limbs[4]; ///< The lowest first.
    std::uint32_t fraction; ///< Of the moduli's product, in units of 2^-32.
};

struct Modulus {
    std::uint32_t value;
    std::uint32_t reciprocal; ///< 2^32 over it, rounded up.
    std::uint32_t unbias;     ///< The residue of -2^31.
    /// With a square root i of -1, a complex number's planes hold real + i imaginary and real - i imaginary.
    ByteWeights planes[2];
    /// Of a real residue; or of the sum of a complex one's planes, and of their difference.
    Weight weights[2];

    /// From -128 to 127, for an element whose parts are `biased`.
    template <int parts>
    SPLITPOINT_ANYWHERE std::int32_t residue(const std::uint64_t* element, int plane) const {
        std::uint32_t sum = planes[plane].offset;
        for (int part = 0; part < parts; ++part) {
            sum =
                dot_of_bytes(static_cast<std::uint32_t>(element[part]), planes[plane].of_part[part][0], sum);
            sum = dot_of_bytes(static_cast<std::uint32_t>(element[part] >> 32),
                               planes[plane].of_part[part][1], sum);
        }
        return static_cast<std::int32_t>(sum - high_half(sum, reciprocal) * value - value / 2);
    }

    /// A number with the same residue, under three times the modulus.
    SPLITPOINT_ANYWHERE std::uint32_t reduced(std::int32_t product) const {
        const std::uint32_t positive = static_cast<std::uint32_t>(product) ^ 0x80000000U;
        return positive - high_half(positive, reciprocal - 1) * value + unbias;
    }

    /// The residue itself, which fits in a byte.
    SPLITPOINT_ANYWHERE std::uint32_t remainder(std::int32_t product) const {
        const auto lowered = [this](std::uint32_t number) {
            return number - value < number ? number - value : number;
        };
        return lowered(lowered(reduced(product)));
    }
};

/// The first `count` moduli, with the constants of the Chinese remainder theorem.
struct Basis {
    int count;
    double radius;
    std::uint32_t negated_product[4]; ///< Modulo 2^128.
    Modulus moduli[17];
};

/// One element of a tile, as its residues are put together. It is exact until its one rounding to f64.
template <int parts>
class Rebuilt {
public:
    /// With its element in each of the modulus's planes of products.
    SPLITPOINT_ANYWHERE void add(const Modulus& modulus, const std::int32_t* products) {
        add_reduced(modulus, modulus.reduced(products[0]), modulus.reduced(products[parts - 1]));
    }

    /// The same, after Modulus::reduced. Only a complex element has a `second` plane.
    SPLITPOINT_ANYWHERE void add_reduced(const Modulus& modulus, std::uint32_t first, std::uint32_t second) {
        for (int part = 0; part < parts; ++part) {
            const std::uint64_t residue = parts == 1  ? first
                                          : part == 0 ? first + second
                                                      : first + 3 * modulus.value - second;
            for (int limb = 0; limb < 4; ++limb) {
                limbs_[part][limb] += residue * modulus.weights[part].limbs[limb];
            }
            fractions_[part] += residue * modulus.weights[part].fraction;
        }
    }

    /// The shifts are those of its row and its column.
    SPLITPOINT_ANYWHERE double value(int part, const Basis& basis, int row_shift, int column_shift) const {
        const std::uint64_t wraps = static_cast<std::uint32_t>((fractions_[part] + 0x80000000U) >> 32);
        std::uint64_t words[4];
        std::uint64_t carry = 0;
        for (int limb = 0; limb < 4; ++limb) {
            carry += limbs_[part][limb] + wraps * basis.negated_product[limb];
            words[limb] = carry & 0xFFFFFFFFU;
            carry >>= 32;
        }
        std::uint64_t low = words[1] << 32 | words[0];
        std::uint64_t high = words[3] << 32 | words[2];
        const bool is_negative = high >> 63 != 0;
        if (is_negative) {
            low = 0 - low;
            high = ~high + (low == 0 ? 1 : 0);
        }
        int dropped = 0;
        if (high != 0) {
            // The lowest bit remembers those that are dropped, so that the conversion rounds correctly.
            dropped = 64 - leading_zeros(high);
            low = high << (64 - dropped) | low >> dropped | (low << (64 - dropped) != 0 ? 1 : 0);
        }
        const double magnitude =
            static_cast<double>(low) * power_of_two(dropped - row_shift) * power_of_two(-column_shift);
        return is_negative ? -magnitude : magnitude;
    }

private:
    std::uint64_t limbs_[parts][4] = {};
    std::uint64_t fractions_[parts] = {};
};

} // namespace splitpoint::kernels::emulation
// NOLINTEND(*-avoid-c-arrays)
