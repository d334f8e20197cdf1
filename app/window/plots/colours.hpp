#pragma once

#include "engine/results/tables/table.hpp"

#include <QColor>

class QPalette;

/// Colours that people with any common colour blindness can tell apart, on light and on dark.
namespace splitpoint::plots {

bool is_dark(const QPalette& palette);

/// A position in the palette, which repeats, or ink_colour or alert_colour.
QColor series_colour(int colour, bool dark);

using tables::Tone;

/// For text on this palette's background.
QColor tone_colour(Tone tone, const QPalette& palette);

} // namespace splitpoint::plots
