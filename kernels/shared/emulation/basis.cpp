#include "kernels/shared/emulation/basis.hpp"

#include "kernels/api/moduli.hpp"

#include <vector>

namespace splitpoint::kernels::emulation {
namespace {

__extension__ using Wide = unsigned __int128;

/// The number that gives `wanted` when it is multiplied by `factor`.
std::uint32_t quotient(std::uint32_t wanted, Wide factor, std::uint32_t modulus) {
    std::uint32_t found = 0;
    while (found * static_cast<std::uint32_t>(factor % modulus) % modulus != wanted) {
        ++found;
    }
    return found;
}

std::uint32_t root_of_minus_one(std::uint32_t modulus) {
    std::uint32_t root = 1;
    while (root * root % modulus != modulus - 1) {
        ++root;
    }
    return root;
}

void split(Wide number, std::span<std::uint32_t, 4> limbs) {
    for (std::uint32_t& limb : limbs) {
        limb = static_cast<std::uint32_t>(number);
        number >>= 32;
    }
}

/// Of the plane that holds real + `factor` imaginary.
ByteWeights byte_weights(std::uint32_t modulus, std::uint32_t factor) {
    ByteWeights weights{};
    for (int byte = 0; byte < 8; ++byte) {
        const auto place = static_cast<std::uint32_t>((Wide{1} << 8 * byte) % modulus);
        weights.of_part[0][byte / 4] |= place << 8 * (byte % 4);
        weights.of_part[1][byte / 4] |= place * factor % modulus << 8 * (byte % 4);
    }
    const auto bias = static_cast<std::uint32_t>((Wide{1} << 63) * (1 + factor) % modulus);
    weights.offset = modulus - bias + modulus / 2;
    return weights;
}

/// For a residue that is `divisor` times too large. It leaves the residues of the other moduli alone.
Weight weight_of(std::uint32_t modulus, Wide product, std::uint32_t divisor) {
    const Wide others = product / modulus;
    const std::uint32_t multiple = quotient(1, others % modulus * divisor, modulus);
    Weight weight{.fraction = static_cast<std::uint32_t>((std::uint64_t{multiple} << 32) / modulus)};
    split(others * multiple, weight.limbs);
    return weight;
}

Basis make_basis(Precision precision, int count) {
    const std::span<const int> values = moduli_of(precision).first(count);
    Wide product = 1;
    for (const int value : values) {
        product *= value;
    }
    Basis basis{.count = count, .radius = radius_of(precision, count)};
    split(0 - product, basis.negated_product);
    for (int index = 0; index < count; ++index) {
        const auto value = static_cast<std::uint32_t>(values[index]);
        Modulus& modulus = basis.moduli[index] = {
            .value = value, .reciprocal = UINT32_MAX / value + 1, .unbias = value - 0x80000000U % value};
        if (is_complex(precision)) {
            const std::uint32_t root = root_of_minus_one(value);
            modulus.planes[0] = byte_weights(value, root);
            modulus.planes[1] = byte_weights(value, value - root);
            modulus.weights[0] = weight_of(value, product, 2);
            modulus.weights[1] = weight_of(value, product, 2 * root);
        } else {
            modulus.planes[0] = byte_weights(value, 0);
            modulus.weights[0] = weight_of(value, product, 1);
        }
    }
    return basis;
}

std::vector<Basis> all_bases(Precision precision) {
    std::vector<Basis> bases;
    for (int count = fewest_moduli; count <= std::ssize(moduli_of(precision)); ++count) {
        bases.push_back(make_basis(precision, count));
    }
    return bases;
}

} // namespace

const Basis& basis_of(Precision precision, int count) {
    static const std::vector<Basis> real = all_bases(Precision::f64);
    static const std::vector<Basis> complex = all_bases(Precision::c128);
    return (is_complex(precision) ? complex : real).at(count - fewest_moduli);
}

} // namespace splitpoint::kernels::emulation
