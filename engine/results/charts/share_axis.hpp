#pragma once

#include "engine/results/charts/figure.hpp"

/// Beside a strong GPU, every share worth measuring lies in the last percent. A stretched axis gives those
/// the room, and still shows all others.
namespace splitpoint::plots {

bool shows_shares(const Axis& axis);

/// `curves` has the measured shares of each curve. Nothing where the axis is to stay even.
std::optional<Stretch> stretch_for(const std::vector<std::vector<double>>& curves, ShareAxis wish);

/// Stretches whichever axis shows shares, or makes it even.
void choose_stretch(Chart& chart, ShareAxis wish);

/// Names a stretch in its axis's title, ends the x axis where the measured shares do, and lets predicted
/// curves bend with it.
void follow_stretch(Chart& chart);

} // namespace splitpoint::plots
