#include "engine/worker/measure/subject.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/sampling.hpp"
#include "engine/core/statistics/statistics.hpp"
#include "engine/worker/measure/sensors.hpp"

#include <cmath>
#include <utility>

namespace splitpoint::measure {
namespace {

constexpr double retraced_below_s = 0.05;

} // namespace

Subject::Subject(Context& context, ops::Problem& problem, const Setting& setting)
    : context_(context),
      problem_(problem), point_{
                             .id = context.next_point_id++, .setting = setting, .labels = problem.labels()} {}

void Subject::start(double earlier_s) {
    guarded([&] {
        const double start_s = context_.now_s();
        trial_ = problem_.prepare(point_.setting);
        const ops::Execution first = trial_->execute(ops::Purpose::check);
        point_.cold_s = earlier_s + context_.now_s() - start_s;
        point_.tile = trial_->tile();
        point_.work = first.work;
        if (const std::optional<Warning> label = native_label(point_)) {
            point_.labels.push_back(*label);
        }
        const ops::Check check = problem_.verify();
        point_.error = check.error;
        if (check.fault) {
            point_.status = PointStatus::wrong;
            point_.message = *check.fault;
        } else if (context_.plan.goal == Goal::multiply) {
            record(first); // One product was asked for, so there is no other time to report.
        }
    });
}

void Subject::trace() {
    guarded([&] { point_.timeline = trial_->execute(ops::Purpose::trace).timeline; });
    read_sensors();
}

void Subject::retrace() {
    guarded([&] {
        const double median_s = point_.timing->median_s;
        const auto distortion = [&](const Timeline& timeline) {
            return std::abs(timeline.total_s / median_s - 1);
        };
        for (int again = 0; again < 2 && median_s < retraced_below_s && distortion(point_.timeline) > 0.15;
             ++again) {
            const Timeline other = trial_->execute(ops::Purpose::trace).timeline;
            point_.timeline = std::ranges::min(point_.timeline, other, {}, distortion);
        }
    });
}

void Subject::sample() {
    guarded([&] { record(execute_warm()); });
}

void Subject::sample_afresh() {
    guarded([&] { point_.fresh_samples_s.push_back(execute_warm().seconds); });
}

void Subject::sample_control(int threads) {
    guarded([&] {
        context_.beside_fixed_load(threads,
                                   [&] { point_.control_samples_s.push_back(execute_warm().seconds); });
    });
}

void Subject::set_conditions(const Conditions& conditions) {
    guarded([&] { point_.conditions = conditions; });
}

void Subject::read_sensors() {
    guarded([&] { read_state(context_, point_); });
}

void Subject::keep_last_sample_only() {
    guarded([&] {
        const ops::Execution last{point_.samples_s.back(), work_of_samples_.back()};
        point_.samples_s.clear();
        work_of_samples_.clear();
        record(last);
    });
}

void Subject::measure_energy() {
    guarded(
        [&] { measure::measure_energy(context_, point_, [&] { trial_->execute(ops::Purpose::sample); }); });
}

void Subject::publish() {
    if (std::exchange(changed_, false)) {
        context_.emit(point_);
    }
}

void Subject::guarded(const std::function<void()>& action) {
    if (!is_alive()) {
        return;
    }
    changed_ = true;
    try {
        action();
    } catch (const std::exception& error) {
        const bool unsuitable = dynamic_cast<const Unsuitable*>(&error) != nullptr;
        point_.status = unsuitable ? PointStatus::skipped : PointStatus::failed;
        point_.message = error.what();
        point_.timing.reset();
    }
}

ops::Execution Subject::execute_warm() {
    if (point_.timing && point_.timing->median_s < sampling::warmed_below_s) {
        trial_->execute(ops::Purpose::sample);
    }
    return trial_->execute(ops::Purpose::sample);
}

void Subject::record(const ops::Execution& execution) {
    point_.samples_s.push_back(execution.seconds);
    point_.timing = analysis::summarise(point_.samples_s, problem_.flops());
    work_of_samples_.push_back(execution.work);
    // The details shown beside the median must be those of an execution that took about that long.
    const auto distance = [&](double seconds) { return std::abs(seconds - point_.timing->median_s); };
    const auto typical = std::ranges::min_element(point_.samples_s, {}, distance) - point_.samples_s.begin();
    for (std::size_t device = 0; device < point_.work.size(); ++device) {
        DeviceWork work = work_of_samples_[typical][device];
        work.clock_mhz = point_.work[device].clock_mhz;
        work.power_w = point_.work[device].power_w;
        point_.work[device] = work;
    }
    if (!is_shortcut(context_.plan, method_that_ran(point_))) {
        check_against_peak(context_, problem_.flops(), point_);
    }
}

Point failed_point(Context& context, const Setting& setting, const std::string& cause) {
    return {
        .id = context.next_point_id++, .setting = setting, .status = PointStatus::failed, .message = cause};
}

} // namespace splitpoint::measure
