#pragma once

#include "kernels/api/emulation.hpp"

#include <algorithm>

// The CPU writes its planes in the order in which its matrix units read them, so nothing is packed twice.
namespace splitpoint::kernels::cpu::emulation {

/// One instruction adds up this many neighbouring products.
inline constexpr std::int64_t quad = 4;

constexpr std::int64_t parts_in(std::int64_t length, std::int64_t part) {
    return (length + part - 1) / part;
}

/// An exact product A B. A is row-major, and has no sign because VNNI multiplies only such bytes by signed
/// ones. B is in groups of columns, as `place_in_b` says.
struct BlockProduct {
    std::int64_t rows;    ///< A multiple of `tile_multiple`,
    std::int64_t columns; ///< of `group_lines`,
    std::int64_t depth;   ///< and of 64.
    const std::uint8_t* a;
    const std::int8_t* b;
    std::int32_t* sums; ///< Row-major, without gaps.
};

/// oneDNN calls this order BA16a64b4a.
constexpr std::int64_t place_in_b(std::int64_t depth, std::int64_t column, std::int64_t position) {
    return column / group_lines * group_lines * depth + position / quad * quad * group_lines +
           column % group_lines * quad + position % quad;
}

/// A plane is cut along its lines into slices, each of which is one operand of a BlockProduct.
class Slices {
public:
    /// Their depth is an odd number of cache lines, or else the rows of A would crowd into one set of a
    /// cache.
    Slices(std::int64_t pitch, std::int64_t plane_bytes, std::int64_t usual_depth)
        : pitch_(pitch), lines_(plane_bytes / pitch),
          depth_((parts_in(pitch / 64, parts_in(pitch, usual_depth)) | 1) * 64) {}

    /// Of the slice that starts at `begin`.
    std::int64_t depth_from(std::int64_t begin) const { return std::min(depth_, pitch_ - begin); }
    std::int64_t begin_of(std::int64_t position) const { return position - position % depth_; }

    std::int64_t offset_of(bool of_a, std::int64_t line, std::int64_t position) const {
        const std::int64_t begin = begin_of(position);
        return begin * lines_ + (of_a ? line * depth_from(begin) + position - begin
                                      : place_in_b(depth_from(begin), line, position - begin));
    }

private:
    std::int64_t pitch_;
    std::int64_t lines_;
    std::int64_t depth_;
};

} // namespace splitpoint::kernels::cpu::emulation
