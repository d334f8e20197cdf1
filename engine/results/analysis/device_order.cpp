#include "engine/results/analysis/device_order.hpp"

#include <algorithm>
#include <numeric>

namespace splitpoint::analysis {
namespace {

/// A list that has no entry for each device, as in an imported point, stays as it is.
template <class Entry>
void reorder(std::vector<Entry>& entries, const std::vector<int>& order) {
    if (entries.size() == order.size()) {
        const std::vector<Entry> before = entries;
        std::ranges::transform(order, entries.begin(), [&](int position) { return before[position]; });
    }
}

} // namespace

std::vector<int> matching_order(const std::vector<std::string>& reference,
                                const std::vector<std::string>& devices) {
    std::vector<int> listed(devices.size());
    std::iota(listed.begin(), listed.end(), 0);
    const std::size_t common = std::min(reference.size(), devices.size());
    if (common < 2) {
        return listed;
    }
    std::vector<int> left = listed;
    std::vector<int> order(common, -1);
    for (const bool by_id : {true, false}) {
        for (std::size_t place = 0; place < common; ++place) {
            const auto match = std::ranges::find_if(left, [&](int position) {
                return by_id ? devices[position] == reference[place]
                             : is_cpu(devices[position]) == is_cpu(reference[place]);
            });
            if (order[place] < 0 && match != left.end()) {
                order[place] = *match;
                left.erase(match);
            }
        }
    }
    order.insert(order.end(), left.begin(), left.end());
    return order.size() == listed.size() ? order : listed;
}

std::optional<Run> mirrored(const Run& run, const std::vector<std::string>& reference) {
    const std::vector<int> order = matching_order(reference, run.plan.devices);
    if (std::ranges::is_sorted(order)) {
        return std::nullopt;
    }
    const auto place_of = [&](int position) {
        return static_cast<int>(std::ranges::find(order, position) - order.begin());
    };
    Run result = run;
    reorder(result.plan.devices, order);
    for (Shares& shares : result.plan.shares) {
        reorder(shares, order);
    }
    for (Point& point : result.points) {
        reorder(point.setting.shares, order);
        reorder(point.work, order);
        for (Span& span : point.timeline.spans) {
            span.device = place_of(span.device);
        }
    }
    for (Study& study : result.studies) {
        if (study.model) {
            reorder(study.model->devices, order);
            study.model->curve = mirrored(std::move(study.model->curve));
        }
        if (study.reuse) {
            study.reuse->device = place_of(study.reuse->device);
        }
        if (study.tradeoff) {
            study.tradeoff->device = place_of(study.tradeoff->device);
        }
    }
    return result;
}

std::vector<Prediction> mirrored(std::vector<Prediction> curve) {
    std::ranges::reverse(curve);
    for (Prediction& prediction : curve) {
        prediction.share = 1 - prediction.share;
    }
    return curve;
}

} // namespace splitpoint::analysis
