#include "engine/results/analysis/bottleneck.hpp"

#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/results/analysis/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::analysis {
namespace {

/// Devices that end within this fraction of the whole finish together.
constexpr double together = 0.1;
/// A traced execution within this factor of the median stands for it.
constexpr double typical = 1.25;

double covered_seconds(std::vector<Span> spans) {
    std::ranges::sort(spans, {}, &Span::start_s);
    double covered = 0;
    double reached = spans.empty() ? 0 : spans.front().start_s;
    for (const Span& span : spans) {
        covered += std::max(0.0, span.end_s - std::max(reached, span.start_s));
        reached = std::max(reached, span.end_s);
    }
    return covered;
}

/// 0 unless the workload does so little with each byte that its memory traffic says more than its rate.
double streamed_bytes_per_flop(const Plan& plan, const Shape& shape) {
    const WorkloadKind* kind = find_kind(plan.workload);
    if (kind == nullptr || !kind->streams || shape.m == 0) {
        return 0;
    }
    const Demand demand = kind->demand(plan, shape);
    return demand.host_bytes / demand.flops;
}

/// What holds a device back, to follow its name.
std::string limit_phrase(const Lane& lane, const Timeline& timeline, double total_s, const Plan& plan,
                         const Shape& shape) {
    std::vector<Span> own;
    std::ranges::copy_if(timeline.spans, std::back_inserter(own),
                         [&](const Span& span) { return span.device == lane.device; });
    const double active = covered_seconds(own) / total_s;
    if (active < 0.5 || lane.busy_s <= 0) {
        return fmt::format("is limited by launching and waiting: it works for only {:.0f}% of the time",
                           100 * active);
    }
    const bool transfer = lane.activity == Activity::upload || lane.activity == Activity::download;
    const double rate = lane.amount / lane.busy_s;
    const double per_flop = streamed_bytes_per_flop(plan, shape);
    const char* what = per_flop > 0 ? "its pass through memory" : "computing";
    const bool emulates = std::ranges::any_of(own, [](const Span& span) { return span.moduli.has_value(); });
    std::string pace = format_rate(plan, emulates ? Method::emulated : Method::none, rate / 1e9);
    if (transfer) {
        what = lane.activity == Activity::upload ? "uploading" : "downloading";
        pace = format_bandwidth(rate);
    } else if (per_flop > 0) {
        pace = format_bandwidth(rate * per_flop) + " and " + pace;
    }
    return fmt::format("is limited by {}, which takes {:.0f}% of the time{}", what,
                       100 * lane.busy_s / total_s, rate > 0 ? " at " + pace : "");
}

/// The uploads of a device and of its sibling slices, which take turns on one link.
Lane shared_uploads(const Timeline& timeline, const Plan& plan, int device) {
    Timeline merged;
    for (Span span : timeline.spans) {
        if (span.activity == Activity::upload &&
            (span.device == device || are_siblings(plan, device, span.device))) {
            span.device = device;
            merged.spans.push_back(span);
        }
    }
    return merged.spans.empty() ? Lane() : lanes_of(merged).front();
}

} // namespace

std::vector<Lane> lanes_of(const Timeline& timeline) {
    std::map<std::pair<int, Activity>, std::vector<Span>> grouped;
    for (const Span& span : timeline.spans) {
        grouped[{span.device, span.activity}].push_back(span);
    }
    std::vector<Lane> lanes;
    for (const auto& [key, spans] : grouped) {
        Lane lane{.device = key.first, .activity = key.second, .busy_s = covered_seconds(spans)};
        for (const Span& span : spans) {
            lane.end_s = std::max(lane.end_s, span.end_s);
            lane.amount += span.amount;
        }
        lanes.push_back(lane);
    }
    return lanes;
}

std::optional<Bottleneck> bottleneck_of(const Timeline& timeline, const Run& run, const Shape& shape) {
    const std::vector<Lane> lanes = lanes_of(timeline);
    if (lanes.empty()) {
        return std::nullopt;
    }
    const Lane last = std::ranges::max(lanes, {}, &Lane::end_s);
    const double total_s = std::max(timeline.total_s, last.end_s);
    if (total_s <= 0) {
        return std::nullopt;
    }
    Lane busiest = last;
    std::map<int, double> ends;
    for (const Lane& lane : lanes) {
        ends[lane.device] = std::max(ends[lane.device], lane.end_s);
        if (lane.device == last.device && lane.busy_s > busiest.busy_s) {
            busiest = lane;
        }
    }
    const std::string name = device_phrase(run, last.device);
    std::string limit = limit_phrase(busiest, timeline, total_s, run.plan, shape);
    if (const Lane link = shared_uploads(timeline, run.plan, last.device);
        link.busy_s > std::max(busiest.busy_s, total_s / 2)) {
        busiest = link;
        limit = fmt::format("is limited by the link that the slices share, where uploads take {:.0f}% of the "
                            "time at {}",
                            100 * link.busy_s / total_s, format_bandwidth(link.amount / link.busy_s));
    }
    if (ends.size() == 1) {
        return Bottleneck{busiest, as_sentence(fmt::format("{} {}", name, limit))};
    }
    const auto first = std::ranges::min_element(ends, {}, [](const auto& end) { return end.second; });
    const double wait_s = last.end_s - first->second;
    if (wait_s <= together * total_s) {
        return Bottleneck{busiest, fmt::format("The devices finish together; {} {}", name, limit)};
    }
    return Bottleneck{busiest,
                      as_sentence(fmt::format("{} finishes {} after {} and {}", name, format_seconds(wait_s),
                                              device_phrase(run, first->first), limit))};
}

std::optional<Bottleneck> bottleneck_of(const Point& point, const Run& run) {
    std::optional<Bottleneck> found = bottleneck_of(point.timeline, run, point.setting.shape);
    const double traced_s = point.timeline.total_s;
    const double median_s = point.timing ? point.timing->median_s : traced_s;
    if (found && (traced_s > typical * median_s || median_s > typical * traced_s)) {
        found->sentence += fmt::format(" (traced once, in {}; the median is {})", format_seconds(traced_s),
                                       format_seconds(median_s));
    }
    return found;
}

} // namespace splitpoint::analysis
