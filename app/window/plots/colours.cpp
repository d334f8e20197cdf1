#include "app/window/plots/colours.hpp"

#include "engine/results/charts/palette.hpp"

#include <QPalette>

namespace splitpoint::plots {

bool is_dark(const QPalette& palette) {
    return palette.color(QPalette::Base).lightness() < 128;
}

QColor series_colour(int colour, bool dark) {
    return QColor::fromRgb(series_rgb(colour, dark));
}

QColor tone_colour(Tone tone, const QPalette& palette) {
    const bool dark = is_dark(palette);
    switch (tone) {
    case Tone::good:
        return QColor::fromRgb(dark ? 0x4fd1ab : 0x00755a);
    case Tone::warning:
        return QColor::fromRgb(dark ? 0xf0b73f : 0x8f5f00);
    case Tone::bad:
        return series_colour(alert_colour, dark);
    case Tone::muted:
        break;
    }
    return QColor::fromRgb(dark ? 0x9aa3ae : 0x636c78);
}

} // namespace splitpoint::plots
