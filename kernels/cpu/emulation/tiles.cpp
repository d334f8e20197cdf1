#include "kernels/cpu/emulation/tiles.hpp"

#include "kernels/cpu/emulation/rounding.hpp"

#include <array>
#include <bit>
#include <vector>

// Accumulators are arrays of vectors, which scalable targets lack. Other targets would only add compile time.
#define HWY_DISABLED_TARGETS                                                                                 \
    (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/emulation/tiles.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace splitpoint::kernels::cpu::emulation::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Index = std::int64_t;
using kernels::emulation::power_of_two;

#if HWY_TARGET == HWY_SCALAR

void multiply_for_target(const BlockProduct& product) {
    for (Index index = 0; index < product.rows * product.columns; ++index) {
        const std::uint8_t* const a = product.a + index / product.columns * product.depth;
        const std::int8_t* const b = product.b + place_in_b(product.depth, index % product.columns, 0);
        std::int32_t sum = 0;
        for (Index position = 0; position < product.depth; position += quad) {
            for (Index own = 0; own < quad; ++own) {
                sum += a[position + own] * b[position * group_lines + own];
            }
        }
        product.sums[index] = sum;
    }
}

#else

/// A lane of 32 bits holds a quad. Its even bytes, and then its odd ones, are multiplied as pairs of 16 bits.
void multiply_for_target(const BlockProduct& product) {
    constexpr hn::ScalableTag<std::int32_t> wide;
    constexpr hn::ScalableTag<std::int16_t> narrow;
    constexpr hn::ScalableTag<std::uint16_t> unsigned_narrow;
    constexpr hn::ScalableTag<std::int8_t> bytes;
    constexpr Index lanes = hn::MaxLanes(wide);
    constexpr Index height = 4;
    constexpr Index width = 2;
    const Index depth = product.depth;
    for (Index column = 0; column < product.columns; column += width * lanes) {
        const std::int8_t* const b = product.b + place_in_b(depth, column, 0);
        for (Index row = 0; row < product.rows; row += height) {
            const std::uint8_t* const a = product.a + row * depth;
            std::array<std::array<hn::Vec<decltype(wide)>, 2>, height * width> sums;
            sums.fill({hn::Zero(wide), hn::Zero(wide)});
            for (Index position = 0; position < depth; position += quad) {
                std::array<hn::Vec<decltype(narrow)>, width> even;
                std::array<hn::Vec<decltype(narrow)>, width> odd;
                for (Index across = 0; across < width; ++across) {
                    const auto pairs = hn::BitCast(
                        narrow, hn::LoadU(bytes, b + position * group_lines + across * lanes * quad));
                    even[across] = hn::ShiftRight<8>(hn::ShiftLeft<8>(pairs));
                    odd[across] = hn::ShiftRight<8>(pairs);
                }
                for (Index down = 0; down < height; ++down) {
                    std::int32_t word = 0;
                    std::memcpy(&word, a + down * depth + position, sizeof word);
                    const auto pairs = hn::BitCast(unsigned_narrow, hn::Set(wide, word));
                    const auto own_even = hn::BitCast(narrow, hn::And(pairs, hn::Set(unsigned_narrow, 0xFF)));
                    const auto own_odd = hn::BitCast(narrow, hn::ShiftRight<8>(pairs));
                    for (Index across = 0; across < width; ++across) {
                        auto& sum = sums[down * width + across];
                        sum[0] = hn::ReorderWidenMulAccumulate(wide, own_even, even[across], sum[0], sum[1]);
                        sum[0] = hn::ReorderWidenMulAccumulate(wide, own_odd, odd[across], sum[0], sum[1]);
                    }
                }
            }
#pragma GCC unroll 8
            for (Index at = 0; at < height * width; ++at) {
                hn::StoreU(hn::RearrangeToOddPlusEven(sums[at][0], sums[at][1]), wide,
                           product.sums + (row + at / width) * product.columns + column + at % width * lanes);
            }
        }
    }
}

#endif

template <bool adds>
void reduce_as(const std::int32_t* HWY_RESTRICT sums, Index count, int modulus,
               std::int8_t* HWY_RESTRICT residues) {
    // With the high half folded onto the low one, f32 is exact.
    const auto fold = static_cast<float>(0x10000 % modulus);
    const auto value = static_cast<float>(modulus);
    const float inverse = 1 / value;
    for (Index at = 0; at < count; ++at) {
        const float sum = static_cast<float>(sums[at] >> 16) * fold +
                          static_cast<float>((sums[at] & 0xFFFF) + (adds ? residues[at] : 0));
        const float residue = sum - nearest(sum * inverse) * value;
        residues[at] = static_cast<std::int8_t>(std::bit_cast<std::uint32_t>(residue + rounder<float>));
    }
}

void reduce_for_target(const std::int32_t* sums, Index count, int modulus, bool adds, std::int8_t* residues) {
    (adds ? reduce_as<true> : reduce_as<false>)(sums, count, modulus, residues);
}

/// The Chinese remainder theorem in limbs of 32 bits, whose sums f64 holds exactly.
template <int parts>
class Rebuilder {
public:
    using Group = std::array<double, group_lines>;

    explicit Rebuilder(const Basis& basis) : count_(basis.count) {
        for (int plane = 0; plane < count_ * parts; ++plane) {
            const kernels::emulation::Weight& weight = basis.moduli[plane / parts].weights[plane % parts];
            std::copy_n(weight.limbs, limbs, weights_[plane].begin());
            weights_[plane][limbs] = weight.fraction * 0x1p-32;
        }
        std::copy_n(basis.negated_product, limbs, negated_product_.begin());
        negated_product_.back() -= 0x1p32;
    }

    /// The whole numbers of one row of a group, as near as f64 comes to them.
    void rebuild(const std::int8_t* residues, Index plane_bytes, std::array<Group, parts>& numbers) {
        // Planes may lie a power of 2 apart, and would then push each other out of the cache.
        for (int plane = 0; plane < count_ * parts; ++plane) {
            std::copy_n(residues + plane * plane_bytes, group_lines, near_[plane].begin());
        }
        for (int part = 0; part < parts; ++part) {
            for (Index at = 0; at < group_lines; at += hn::MaxLanes(tag)) {
                hn::StoreU(number_at(part, at), tag, &numbers[part][at]);
            }
        }
    }

private:
    static constexpr hn::ScalableTag<double> tag{};
    static constexpr int limbs = 4;
    static constexpr std::size_t most_planes = std::extent_v<decltype(Basis::moduli)> * parts;
    using Vector = hn::Vec<hn::ScalableTag<double>>;

    Vector number_at(int part, Index at) const {
        const hn::Rebind<std::int32_t, hn::ScalableTag<double>> words;
        const hn::Rebind<std::int8_t, hn::ScalableTag<double>> bytes;
        std::array<Vector, limbs + 1> sums;
        sums.fill(hn::Zero(tag));
        for (int plane = 0; plane < count_ * parts; plane += parts) {
            auto residue = hn::PromoteTo(words, hn::LoadU(bytes, &near_[plane][at]));
            if constexpr (parts == 2) {
                const auto second = hn::PromoteTo(words, hn::LoadU(bytes, &near_[plane + 1][at]));
                residue = part == 0 ? hn::Add(residue, second) : hn::Sub(residue, second);
            }
            const Vector factor = hn::PromoteTo(tag, residue);
            for (int limb = 0; limb <= limbs; ++limb) {
                sums[limb] = hn::MulAdd(factor, hn::Set(tag, weights_[plane + part][limb]), sums[limb]);
            }
        }
        const Vector wraps = hn::Round(sums[limbs]);
        const Vector base = hn::Set(tag, 0x1p32);
        for (int limb = 0; limb < limbs; ++limb) {
            sums[limb] = hn::MulAdd(wraps, hn::Set(tag, negated_product_[limb]), sums[limb]);
        }
        // Once the carries have moved up, no limb cancels a higher one.
        for (int limb = 0; limb + 1 < limbs; ++limb) {
            const Vector carry = hn::Round(hn::Mul(sums[limb], hn::Set(tag, 0x1p-32)));
            sums[limb] = hn::NegMulAdd(carry, base, sums[limb]);
            sums[limb + 1] = hn::Add(sums[limb + 1], carry);
        }
        return hn::MulAdd(hn::MulAdd(hn::MulAdd(sums[3], base, sums[2]), base, sums[1]), base, sums[0]);
    }

    int count_;
    std::array<std::array<double, limbs + 1>, most_planes> weights_{}; ///< The last is the fraction.
    std::array<double, limbs> negated_product_{};
    std::array<std::array<std::int8_t, group_lines>, most_planes> near_{};
};

/// The tile is a copy, so that the compiler knows that no store changes it.
template <int parts>
void rebuild_as(const Tile tile, const Basis& basis, const ResidueBlock& block) { // NOLINT(*-value-param)
    const Index begin = std::max<Index>(-block.first_column, 0);
    const Index end = std::min(block.columns, tile.columns - block.first_column);
    std::vector<double> scales(block.columns);
    for (Index at = begin; at < end; ++at) {
        scales[at] = power_of_two(-tile.of_columns[block.first_column + at].shift_for(basis.radius));
    }
    Rebuilder<parts> rebuilder(basis);
    std::array<typename Rebuilder<parts>::Group, parts> numbers{};
    for (Index row = 0; row < block.rows; ++row) {
        const double row_scale = power_of_two(-tile.of_rows[block.first_row + row].shift_for(basis.radius));
        for (Index group = 0; group < end; group += group_lines) {
            rebuilder.rebuild(block.residues + row * block.columns + group, block.plane_bytes, numbers);
            for (Index at = std::max(group, begin); at < std::min(group + group_lines, end); ++at) {
                const std::array sum{numbers[0][at - group] * row_scale * scales[at],
                                     numbers[parts - 1][at - group] * row_scale * scales[at]};
                tile.store<parts>(block.first_row + row, block.first_column + at, sum.data());
            }
        }
    }
}

void rebuild_for_target(const Tile& tile, const Basis& basis, const ResidueBlock& block) {
    (tile.parts == 1 ? rebuild_as<1> : rebuild_as<2>)(tile, basis, block);
}

} // namespace splitpoint::kernels::cpu::emulation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace splitpoint::kernels::cpu::emulation {

HWY_EXPORT(multiply_for_target);
HWY_EXPORT(reduce_for_target);
HWY_EXPORT(rebuild_for_target);

void multiply_in_vectors(const BlockProduct& product) {
    HWY_DYNAMIC_DISPATCH(multiply_for_target)(product);
}

void reduce_sums(const std::int32_t* sums, std::int64_t count, int modulus, bool adds,
                 std::int8_t* residues) {
    HWY_DYNAMIC_DISPATCH(reduce_for_target)(sums, count, modulus, adds, residues);
}

void rebuild_block(const Tile& tile, const Basis& basis, const ResidueBlock& block) {
    HWY_DYNAMIC_DISPATCH(rebuild_for_target)(tile, basis, block);
}

} // namespace splitpoint::kernels::cpu::emulation
#endif
