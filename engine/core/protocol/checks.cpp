#include "engine/core/protocol/checks.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

namespace splitpoint::protocol {
namespace {

bool is_shape(const Shape& shape) {
    return std::min({shape.m, shape.n, shape.k}) >= 0 &&
           std::max({shape.m, shape.n, shape.k}) <= limits::dimension;
}

bool is_fraction(double value) {
    return value >= 0 && value <= 1 + 1e-9;
}

bool is_sound_emulation(const std::optional<Emulated>& emulated) {
    return !emulated || (std::min(emulated->fraction, emulated->declined) >= 0 &&
                         is_fraction(emulated->fraction + emulated->declined) && emulated->moduli >= 0);
}

bool are_times(const std::vector<double>& seconds) {
    return std::ranges::all_of(seconds, [](double value) { return value >= 0; });
}

bool spans_are_within(const Point& point, std::int64_t devices) {
    return std::ranges::all_of(point.timeline.spans,
                               [&](const Span& span) { return span.device >= 0 && span.device < devices; });
}

bool is_in_range(const Alternative& alternative) {
    const Timing& timing = alternative.timing;
    return std::min({alternative.accuracy, alternative.error, alternative.element_error, timing.median_s}) >=
               0 &&
           std::min(alternative.moduli, timing.samples) >= 0 &&
           (!timing.interval_s || timing.interval_s->low <= timing.interval_s->high);
}

void expect_of(const Point& point, bool condition, std::string_view otherwise) {
    if (!condition) {
        throw InputError(fmt::format("point {} has {}", point.id, otherwise));
    }
}

} // namespace

void check_values(const Point& point) {
    // Half of the range is left for points that join the run later.
    expect_of(point, point.id >= 0 && point.id <= std::numeric_limits<int>::max() / 2, "an id out of range");
    expect_of(point, is_shape(point.setting.shape), "a size out of range");
    expect_of(point,
              std::ranges::all_of(point.setting.shares, is_fraction) &&
                  std::ranges::all_of(point.work, is_fraction, &DeviceWork::share),
              "a share outside 0 to 1");
    expect_of(point, std::ranges::all_of(point.work, is_sound_emulation, &DeviceWork::emulated),
              "emulated fractions or moduli out of range");
    expect_of(point,
              are_times(point.samples_s) && are_times(point.fresh_samples_s) &&
                  are_times(point.control_samples_s),
              "a negative sample");
    expect_of(point, spans_are_within(point, limits::devices), "a timeline of an unknown device");
    if (const auto& timing = point.timing) {
        expect_of(point, timing->median_s > 0, "a time that is not above zero");
        expect_of(point, timing->samples >= 0 && timing->gflops >= 0, "a negative count or rate");
        expect_of(point, !timing->interval_s || timing->interval_s->low <= timing->interval_s->high,
                  "an interval that runs backwards");
    }
}

void check_values(const Study& study) {
    if (!is_shape(study.shape) || (study.reuse && study.reuse->device < 0) ||
        (study.tradeoff && study.tradeoff->device < 0)) {
        throw InputError("a study has a size or device out of range");
    }
    if (study.tradeoff && !std::ranges::all_of(study.tradeoff->alternatives, is_in_range)) {
        throw InputError("time against error has a negative figure, or an interval that runs backwards");
    }
    if (study.model && !std::ranges::is_sorted(study.model->curve, {}, &Prediction::share)) {
        throw InputError("a model's curve is not in the order of its shares");
    }
}

void check_values(const ProbeResult& probe) {
    const auto expect = [&](bool condition, std::string_view otherwise) {
        if (!condition) {
            throw InputError(fmt::format("the probe {} has {}", in_quotes(probe.name), otherwise));
        }
    };
    expect(!probe.device.empty() && !probe.name.empty(), "no device or no name");
    expect(probe.value.has_value() == (probe.status == PointStatus::ok),
           "a value that contradicts its status");
    expect(probe.low.has_value() == probe.high.has_value() && probe.low <= probe.high,
           "an interval that lacks an end or runs backwards");
    for (const ProbeCurve& curve : probe.curves) {
        expect(std::ranges::is_sorted(curve.steps, {}, &ProbeStep::x), "a curve that is out of order");
    }
}

void check_values(const Profile& profile) {
    // Far beyond any program, and far below where sums overflow.
    constexpr double most = 1e14;
    const auto is_amount = [](double value) { return value >= 0 && value <= most; };
    if (!(profile.wall_s > 0 && is_amount(profile.wall_s) && profile.busy_s >= 0 &&
          profile.busy_s <= profile.wall_s)) {
        throw InputError("its wall time must be above zero, and cover its time in calls");
    }
    for (const CallGroup& calls : profile.calls) {
        if (calls.name.empty() || !is_shape(calls.shape) || calls.count < 1 ||
            !is_amount(static_cast<double>(calls.count)) || !is_amount(calls.seconds) ||
            !(calls.flops >= 0)) {
            throw InputError(
                fmt::format("the calls of {} have no name, or a figure out of range", in_quotes(calls.name)));
        }
    }
}

void check_values(const Run& run) {
    if (run.profile &&
        (run.plan.workload != profile_workload || !run.points.empty() || !run.probes.empty())) {
        throw InputError(
            "a run with a profile must be of the workload \"program\", without points or probes");
    }
    std::set<int> ids;
    for (const Point& point : run.points) {
        expect_of(point, ids.insert(point.id).second, "the id of another");
        check_devices(point, run.plan);
    }
    for (const Study& study : run.studies) {
        check_devices(study, run.plan);
    }
}

void check_devices(const Point& point, const Plan& plan) {
    // An imported table names no devices.
    expect_of(point,
              plan.devices.empty() || (point.work.size() <= plan.devices.size() &&
                                       spans_are_within(point, std::ssize(plan.devices))),
              "work of a device that the plan lacks");
}

void check_devices(const Study& study, const Plan& plan) {
    if (study.reuse && study.reuse->device >= std::ssize(plan.devices)) {
        throw InputError("reuse was measured on a device that the plan lacks");
    }
    if (study.tradeoff && study.tradeoff->device >= std::ssize(plan.devices)) {
        throw InputError("time against error was measured on a device that the plan lacks");
    }
}

void set_method(Setting& setting, std::string_view word) {
    const std::optional<Method> known = from_name<Method>(word);
    // That baseline emulates, but by no method of ours.
    setting.method = known && setting.strategy != Strategy::cublas_emulated ? *known : Method::none;
    if (!known) {
        setting.series += (setting.series.empty() ? "" : ", ") + std::string(word);
    }
}

} // namespace splitpoint::protocol
