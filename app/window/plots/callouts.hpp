#pragma once

#include "app/window/plots/layout.hpp"

namespace splitpoint::plots {

/// Puts the notes and labels of the frame's visible points where they cover least, and clear of `legend`.
std::vector<Callout> place_callouts(const Frame& frame, const QRectF& legend, const Look& look);

void paint_callout(QPainter& painter, const Callout& callout, const Look& look);

} // namespace splitpoint::plots
