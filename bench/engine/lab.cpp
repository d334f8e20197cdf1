#include "bench/engine/lab.hpp"

#include "engine/core/plan/parse.hpp"
#include "engine/core/statistics/statistics.hpp"
#include "engine/core/text/format.hpp"
#include "engine/runtime/detect/detect.hpp"
#include "engine/runtime/execute/clock.hpp"
#include "engine/worker/measure/admission.hpp"
#include "engine/worker/measure/experiment.hpp"

#include <fmt/core.h>

namespace splitpoint::bench {

Lab::Lab(const std::string& device, std::int64_t largest)
    : hardware_(detect_hardware(backends_)),
      device_(device.empty() ? hardware_.default_devices.at(1) : device), largest_(largest) {}

std::vector<Shape> Lab::sizes(const std::string& list) const {
    std::vector<Shape> shapes = parse_sizes(list);
    std::erase_if(shapes, [&](const Shape& shape) {
        return gemm_flops(shape) > gemm_flops({largest_, largest_, largest_});
    });
    return shapes;
}

Plan Lab::plan(const Shape& shape) const {
    return {.sizes = {shape}, .devices = {"cpu", device_}, .shares = {{1}}, .tolerance = 0.01, .budget_s = 2};
}

Run Lab::run(const Plan& plan) {
    const event::Started admitted = measure::admit(plan, backends_);
    Run run{.plan = admitted.plan, .hardware = admitted.hardware};
    const auto collect = [&](const Event& event) {
        if (const auto* point = std::get_if<Point>(&event)) {
            run.points.resize(std::max<std::size_t>(run.points.size(), point->id + 1));
            run.points[point->id] = *point;
        } else if (const auto* study = std::get_if<Study>(&event)) {
            run.studies = {*study};
        }
    };
    const double start_s = execute::now_s();
    const auto machine = measure::open_machine(admitted, backends_);
    measure::Context context = measure::make_context(run.plan, *machine, collect);
    const ops::Workload& workload = ops::workload_named(plan.workload);
    measure::run_experiment(
        context, [&](const Shape& shape) { return workload.make_problem(run.plan, shape, *machine); });
    run.duration_s = execute::now_s() - start_s;

    for (const Point& point : run.points) {
        if (point.status == PointStatus::wrong || point.status == PointStatus::failed) {
            throw std::runtime_error(fmt::format("{}, {}: {}", format_shape(point.setting.shape),
                                                 format_setting(point.setting), point.message));
        }
    }
    return run;
}

Stand::Stand(Lab& lab, const Plan& plan) {
    const event::Started admitted = measure::admit(plan, lab.backends());
    machine_ = measure::open_machine(admitted, lab.backends());
    problem_ = ops::workload_named(plan.workload).make_problem(admitted.plan, plan.sizes[0], *machine_);
}

Timer Stand::timer(const Setting& setting) {
    const std::shared_ptr<ops::Trial> trial = problem_->prepare(setting);
    trial->execute(ops::Purpose::check);
    const ops::Check check = problem_->verify();
    if (check.fault) {
        throw std::runtime_error(*check.fault);
    }
    last_error_ = check.error.value_or(0);
    return [trial] { return trial->execute(ops::Purpose::sample).seconds; };
}

std::vector<double> in_turn(std::span<const Timer> timers, std::size_t fewest, double effort_s) {
    std::vector<std::vector<double>> times(timers.size());
    for (const double end_s = execute::now_s() + effort_s;
         times[0].size() < fewest || execute::now_s() < end_s;) {
        for (std::size_t index = 0; index < timers.size(); ++index) {
            times[index].push_back(timers[index]());
        }
    }
    std::vector<double> medians(times.size());
    std::ranges::transform(times, medians.begin(), [](const auto& each) { return analysis::median(each); });
    return medians;
}

std::array<double, 2> in_turn(const Timer& first, const Timer& second) {
    const std::vector<double> medians = in_turn(std::array{first, second}, 9, 2);
    return {medians[0], medians[1]};
}

const Point* fastest(const Run& run, Strategy strategy) {
    const Point* best = nullptr;
    for (const Point& point : run.points) {
        if (is_usable(point) && point.setting.strategy == strategy &&
            (best == nullptr || point.timing->median_s < best->timing->median_s)) {
            best = &point;
        }
    }
    return best;
}

std::string at_least(double ratio, double target) {
    return fmt::format("{:.3f}x ({} {:.2f})", ratio, ratio >= target ? "meets" : "MISSES", target);
}

std::string at_most(double ratio, double target) {
    return fmt::format("{:.3f}x ({} {:.2f})", ratio, ratio <= target ? "within" : "BEYOND", target);
}

} // namespace splitpoint::bench
