#pragma once

#include "engine/core/types/study.hpp"

#include <array>
#include <functional>

namespace splitpoint::measure {

/// A first look at one share.
struct Sighting {
    double seconds = 0;
    std::array<double, 2> finish_s{}; ///< Of each device.
};

/// Measures a share. Nothing if that failed.
using Probe = std::function<std::optional<Sighting>(double share)>;

/// Probes at most `limits::find_shares` shares in search of the fastest: the single devices unless the model
/// rules one out by far, the model's best split, steps from there towards equal finishing times, and then
/// neighbours of the best. Where measurements contradict the model, the curve may have several valleys, and
/// the last probes spread out instead. `parts` is the problem's, so that no two probes are the same split.
void search(const Model& model, std::int64_t parts, const Probe& probe);

/// For a further method that has a model of its own. It is searched in the same way, unless its model puts it
/// far behind `best_s`, the best time so far. Then one probe of its stronger device shows how far.
void search_rival(const Model& model, double best_s, std::int64_t parts, const Probe& probe);

/// For a further method or block size, which has no model: probes the shares that another one's search has
/// left. If one device alone does best there, and beats that search's `best_s`, the optimum has moved, and
/// two more probes look for it between that device and the split.
void search_again(const std::vector<double>& shares, double best_s, std::int64_t parts, const Probe& probe);

} // namespace splitpoint::measure
