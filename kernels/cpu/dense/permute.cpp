#include "kernels/cpu/dense/permute.hpp"

#include "kernels/api/numbers.hpp"

#include <algorithm>
#include <span>

namespace splitpoint::kernels::cpu::dense {
namespace {

/// In tiles, so that every cache line is used whole while it is at hand.
template <class T>
void copy_plane(const Axis inner, const Axis outer, const T* from, T* to) {
    if (inner.from == 1 && inner.to == 1) {
        for (std::int64_t line = 0; line < outer.extent; ++line) {
            std::copy_n(from + line * outer.from, inner.extent, to + line * outer.to);
        }
        return;
    }
    constexpr std::int64_t tile = 16;
    for (std::int64_t top = 0; top < outer.extent; top += tile) {
        for (std::int64_t left = 0; left < inner.extent; left += tile) {
            for (std::int64_t line = top; line < std::min(top + tile, outer.extent); ++line) {
                for (std::int64_t index = left; index < std::min(left + tile, inner.extent); ++index) {
                    to[line * outer.to + index * inner.to] = from[line * outer.from + index * inner.from];
                }
            }
        }
    }
}

template <class T>
void copy_along(std::span<const Axis> axes, const T* from, T* to) {
    if (axes.size() <= 2) {
        copy_plane(axes[0], axes.size() == 2 ? axes[1] : Axis{}, from, to);
        return;
    }
    const Axis& slowest = axes.back();
    for (std::int64_t index = 0; index < slowest.extent; ++index) {
        copy_along(axes.first(axes.size() - 1), from + index * slowest.from, to + index * slowest.to);
    }
}

} // namespace

void permute(Precision precision, const std::vector<Axis>& axes, const std::byte* from, std::byte* to) {
    with_number_type(precision, [&]<class T>(T) {
        copy_along(simplified(axes), reinterpret_cast<const T*>(from), reinterpret_cast<T*>(to));
    });
}

} // namespace splitpoint::kernels::cpu::dense
