#include "engine/results/charts/palette.hpp"

#include "engine/results/charts/geometry.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace splitpoint::plots {
namespace {

Rgb mixed(Rgb colour, Rgb with, double amount) {
    Rgb result = 0;
    for (const Rgb shift : {0U, 8U, 16U}) {
        const double channel = std::lerp((colour >> shift) & 0xffU, (with >> shift) & 0xffU, amount);
        result |= static_cast<Rgb>(std::lround(channel)) << shift;
    }
    return result;
}

} // namespace

Rgb series_rgb(int colour, bool dark) {
    // Okabe and Ito's hues; the yellow is darkened on white, and the deep ones are lightened on dark.
    static constexpr std::array<Rgb, 8> on_light{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                                 0x56b4e9, 0xd55e00, 0x8f8a1d, 0x5d4a98};
    static constexpr std::array<Rgb, 8> on_dark{0x4aa3e8, 0xf0ad1f, 0x26c196, 0xe08fbd,
                                                0xa6dcf7, 0xf07c33, 0xf0e442, 0xa996e6};
    if (colour == alert_colour) {
        return dark ? 0xff8a6b : 0xc23a12;
    }
    if (colour < 0) {
        return dark ? 0xd5d9df : 0x3b424c;
    }
    return (dark ? on_dark : on_light)[colour % on_light.size()];
}

Rgb level_rgb(const Chart& chart, double level) {
    // From dark to bright, evenly in lightness.
    static constexpr std::array<Rgb, 6> viridis{0x440154, 0x414487, 0x2a788e, 0x22a884, 0x7ad151, 0xfde725};
    const double place = std::clamp(chart.low_is_good ? 1 - level : level, 0.0, 1.0) * (viridis.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), viridis.size() - 2);
    return mixed(viridis[below], viridis[below + 1], place - static_cast<double>(below));
}

Rgb box_rgb(const Box& box, const Chart& chart, bool dark, Rgb background) {
    if (!box.value || !chart.colour || !chart.colour->range) {
        return series_rgb(box.colour, dark);
    }
    const Rgb colour = level_rgb(chart, fraction_of(*chart.colour, *chart.colour->range, *box.value));
    return box.role == Role::predicted ? mixed(colour, background, 0.6) : colour;
}

} // namespace splitpoint::plots
