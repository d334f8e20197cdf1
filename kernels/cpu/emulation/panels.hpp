#pragma once

#include "kernels/cpu/emulation/layout.hpp"
#include "kernels/shared/emulation/operands.hpp"

/// One thread's pieces of the work on a panel, in the CPU's widest vectors.
namespace splitpoint::kernels::cpu::emulation {

using kernels::emulation::Basis;
using kernels::emulation::Panel;

inline constexpr std::int64_t surveyed_lines = 64;

/// Up to `surveyed_lines`, from `first` on.
void survey_lines(const Panel& panel, std::int64_t first);

inline constexpr std::int64_t strip_width = 64;

/// Strips run the way that the panel lies in memory.
inline std::int64_t strips_of(const Panel& panel) {
    return parts_in(panel.depth_stride == 1 ? panel.lines : panel.pitch, strip_width);
}

/// Writes a strip of each plane, or without a basis a strip of the outline.
void convert_strip(const Panel& panel, const Slices& slices, const Basis* basis, std::int64_t strip);

} // namespace splitpoint::kernels::cpu::emulation
