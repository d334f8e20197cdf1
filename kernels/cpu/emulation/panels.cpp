#include "kernels/cpu/emulation/panels.hpp"

#include "kernels/cpu/emulation/rounding.hpp"

#include <array>
#include <bit>
#include <limits>

// Other targets would only add compile time.
#define HWY_DISABLED_TARGETS                                                                                 \
    (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/emulation/panels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

// The loops over arrays are written for the compiler to vectorise, once for each target.
HWY_BEFORE_NAMESPACE();
namespace splitpoint::kernels::cpu::emulation::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Index = std::int64_t;
using kernels::emulation::Line;

constexpr Index cache_line = 64;
constexpr double endless = std::numeric_limits<double>::infinity();

/// Hardware follows too few streams for a walk across many rows. The memory need not exist.
inline void prefetch(const double* near, Index numbers_ahead, Index numbers) {
    const std::uintptr_t begin = reinterpret_cast<std::uintptr_t>(near) + numbers_ahead * sizeof(double);
    for (std::size_t byte = 0; byte < numbers * sizeof(double); byte += cache_line) {
        hwy::Prefetch(reinterpret_cast<const char*>(begin + byte)); // NOLINT(performance-no-int-to-ptr)
    }
}

/// Sums of neighbouring elements, which belong to as many lines or all to one.
template <int parts>
struct Tallies {
    std::array<double, surveyed_lines> squares{};
    std::array<double, surveyed_lines> magnitudes{};
    std::array<double, surveyed_lines> lowest_bits{}; ///< Their values.

    Tallies() { lowest_bits.fill(endless); }

    void add(const double* HWY_RESTRICT elements, Index count) {
        for (Index at = 0; at < count; ++at) {
            double square = 0;
            double lowest = lowest_bits[at];
            for (int part = 0; part < parts; ++part) {
                const double magnitude = std::fabs(elements[at * parts + part]);
                const auto bits = std::bit_cast<std::uint64_t>(magnitude);
                const double rest = bits << 12 == 0 ? 0 : std::bit_cast<double>(bits & (bits - 1));
                const double bit = magnitude == 0 ? endless : magnitude - rest;
                lowest = bit < lowest ? bit : lowest;
                square += magnitude * magnitude;
            }
            lowest_bits[at] = lowest;
            squares[at] += square;
            magnitudes[at] += parts == 1 ? std::fabs(elements[at]) : std::sqrt(square);
        }
    }

    Line line_of(Index begin, Index end) const {
        Line line;
        double lowest = endless;
        for (Index at = begin; at < end; ++at) {
            line.squares += squares[at];
            line.magnitudes += magnitudes[at];
            lowest = std::min(lowest, lowest_bits[at]);
        }
        // NaN and infinity have no bits, but are not zeros.
        line.lowest_bit = lowest < endless ? std::ilogb(lowest) : line.squares == 0 ? Line::no_bit : 0;
        line.finish();
        return line;
    }
};

template <int parts>
void survey_as(const Panel& panel, Index first) {
    const Index lines = std::min(surveyed_lines, panel.lines - first);
    if (panel.depth_stride == 1) {
        for (Index line = first; line < first + lines; ++line) {
            Tallies<parts> tallies;
            for (Index position = 0; position < panel.depth; position += surveyed_lines) {
                tallies.add(panel.at(line, position), std::min(surveyed_lines, panel.depth - position));
            }
            panel.survey[line] = tallies.line_of(0, surveyed_lines);
        }
        return;
    }
    Tallies<parts> tallies;
    for (Index position = 0; position < panel.depth; ++position) {
        prefetch(panel.at(first, position), 4 * panel.depth_stride * parts, lines * parts);
        tallies.add(panel.at(first, position), lines);
    }
    for (Index line = 0; line < lines; ++line) {
        panel.survey[first + line] = tallies.line_of(line, line + 1);
    }
}

void survey_for_target(const Panel& panel, Index first) {
    (panel.parts == 1 ? survey_as<1> : survey_as<2>)(panel, first);
}

/// The elements that fill eight cache lines of each plane.
template <int parts, bool of_a>
class Patch {
public:
    static constexpr Index size = 8 * cache_line;
    static constexpr Index depth = of_a ? cache_line : 32;
    static constexpr Index lines = size / depth;

    /// Scales them, and puts them in the order of the planes.
    Patch(const Panel& panel, const Slices& slices, const Basis* basis, Index first, Index begin)
        : offset_(slices.offset_of(of_a, first, begin)),
          stride_(of_a ? slices.depth_from(slices.begin_of(begin)) : quad * group_lines) {
        const Index own_lines = std::min(lines, panel.lines - first);
        const Index own_depth = std::min(depth, panel.depth - begin);
        if (own_lines < lines || own_depth < depth) {
            low_ = {};
        }
        std::array<double, lines> scales{};
        for (Index line = 0; line < own_lines; ++line) {
            const Line& found = panel.survey[first + line];
            scales[line] = basis != nullptr ? kernels::emulation::power_of_two(found.shift_for(basis->radius))
                                            : found.outline_scale();
        }
        const bool along = panel.depth_stride == 1;
        const double sign = panel.conjugated ? -1 : 1;
        for (Index outer = 0; outer < (along ? own_lines : own_depth) && own_depth > 0; ++outer) {
            const double* const from =
                along ? panel.at(first + outer, begin) : panel.at(first, begin + outer);
            const Index count = along ? own_depth : own_lines;
            prefetch(from, count * parts, count * parts);
            for (Index inner = 0; inner < count; ++inner) {
                const std::size_t line = along ? outer : inner;
                const std::size_t position = along ? inner : outer;
                const std::size_t at = of_a ? line * depth + position
                                            : position / quad * cache_line + line * quad + position % quad;
                for (int part = 0; part < parts; ++part) {
                    low_[part][at] = from[inner * parts + part] * scales[line] * (part == 1 ? sign : 1);
                }
            }
        }
    }

    void write_outline(std::int8_t* outline) {
        for (Index at = 0; at < size; ++at) {
            const std::array element{low_[0][at], low_[parts - 1][at]};
            bytes_[at] = kernels::emulation::outline_of<parts>(element.data(), 1);
        }
        write(outline);
    }

    void write_residues(std::int8_t* planes, Index plane_bytes, const Basis& basis) {
        // As two words of 32 bits, whose products with a byte are exact.
        for (int part = 0; part < parts; ++part) {
            for (Index at = 0; at < size; ++at) {
                high_[part][at] = nearest(low_[part][at] * 0x1p-32);
                low_[part][at] = nearest(low_[part][at] - high_[part][at] * 0x1p32);
            }
        }
        for (int plane = 0; plane < basis.count * parts; ++plane) {
            take_residues(basis.moduli[plane / parts], plane % parts);
            write(planes + plane * plane_bytes);
        }
    }

private:
    void take_residues(const kernels::emulation::Modulus& modulus, int plane) {
        const auto& weights = modulus.planes[plane].of_part;
        const double real_high = weights[0][1] & 0xFF;
        const double imaginary_low = weights[1][0] & 0xFF;
        const double imaginary_high = weights[1][1] & 0xFF;
        const double value = modulus.value;
        const double inverse = 1 / value;
        const double centre = of_a ? modulus.value >> 1 : 0;
        for (Index at = 0; at < size; ++at) {
            double sum = high_[0][at] * real_high + low_[0][at] - centre;
            if constexpr (parts == 2) {
                sum += high_[1][at] * imaginary_high + low_[1][at] * imaginary_low;
            }
            const double residue = sum - nearest(sum * inverse) * value;
            bytes_[at] =
                static_cast<std::uint8_t>(std::bit_cast<std::uint64_t>(residue + (rounder<double> + centre)));
        }
    }

    /// Past the caches, which a whole panel would leave before it is read.
    void write(std::int8_t* plane) const {
        const hn::ScalableTag<std::uint8_t> tag;
        for (Index piece = 0; piece < size / cache_line; ++piece) {
            auto* const to = reinterpret_cast<std::uint8_t*>(plane + offset_ + piece * stride_);
            for (Index at = 0; at < cache_line; at += hn::MaxLanes(tag)) {
                hn::Stream(hn::Load(tag, &bytes_[piece * cache_line + at]), tag, to + at);
            }
        }
    }

    alignas(cache_line) std::array<std::array<double, size>, parts> low_;
    alignas(cache_line) std::array<std::array<double, size>, parts> high_;
    alignas(cache_line) std::array<std::uint8_t, size> bytes_;
    Index offset_;
    Index stride_; ///< From one of its cache lines to the next.
};

template <int parts, bool of_a>
void convert_as(const Panel& panel, const Slices& slices, const Basis* basis, Index strip) {
    using Own = Patch<parts, of_a>;
    const bool along = panel.depth_stride == 1;
    const Index length = along ? panel.pitch : panel.lines;
    const Index end = std::min((strip + 1) * strip_width, along ? panel.lines : panel.pitch);
    for (Index outer = strip * strip_width; outer < end; outer += along ? Own::lines : Own::depth) {
        for (Index inner = 0; inner < length; inner += along ? Own::depth : Own::lines) {
            Own patch(panel, slices, basis, along ? outer : inner, along ? inner : outer);
            if (basis != nullptr) {
                patch.write_residues(panel.planes, panel.plane_bytes, *basis);
            } else {
                patch.write_outline(panel.outline);
            }
        }
    }
}

void convert_for_target(const Panel& panel, const Slices& slices, const Basis* basis, Index strip) {
    (panel.parts == 1
         ? (panel.of_a ? convert_as<1, true> : convert_as<1, false>)
         : (panel.of_a ? convert_as<2, true> : convert_as<2, false>))(panel, slices, basis, strip);
    hwy::FlushStream();
}

} // namespace splitpoint::kernels::cpu::emulation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace splitpoint::kernels::cpu::emulation {

HWY_EXPORT(survey_for_target);
HWY_EXPORT(convert_for_target);

void survey_lines(const Panel& panel, std::int64_t first) {
    HWY_DYNAMIC_DISPATCH(survey_for_target)(panel, first);
}

void convert_strip(const Panel& panel, const Slices& slices, const Basis* basis, std::int64_t strip) {
    HWY_DYNAMIC_DISPATCH(convert_for_target)(panel, slices, basis, strip);
}

} // namespace splitpoint::kernels::cpu::emulation
#endif
