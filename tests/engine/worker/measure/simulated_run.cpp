#include "tests/engine/worker/measure/simulated_run.hpp"

#include "engine/worker/measure/experiment.hpp"

#include <random>

namespace splitpoint::testing {
namespace {

class SimulatedProblem final : public ops::Problem {
public:
    SimulatedProblem(SimulatedRun& world, const Shape& shape)
        : world_(world), shape_(shape), generator_(world.plan.seed) {}

    double flops() const override { return 2 * volume(shape_); }
    std::int64_t parts() const override { return world_.parts; }
    std::vector<Warning> labels() const override { return {}; }
    Reuse measure_reuse() override { throw Unsuitable("it is imaginary"); }
    void write_result(const std::string& /*path*/) override {}

    std::unique_ptr<ops::Trial> prepare(const Setting& setting) override {
        struct SimulatedTrial final : ops::Trial {
            SimulatedTrial(SimulatedProblem& owner, const Setting& asked)
                : problem(owner), share(asked.shares[1]), method(asked.method) {}
            ops::Execution execute(ops::Purpose purpose) override {
                return problem.execute(share, method, purpose);
            }
            SimulatedProblem& problem;
            double share;
            Method method;
        };
        return std::make_unique<SimulatedTrial>(*this, setting);
    }

    ops::Check verify() override {
        return latest_share_ == world_.wrong_share ? ops::Check{1, "row 3 is off"} : ops::Check{1e-16};
    }

    Model model() override {
        Model model{.devices = {{}, {}}};
        for (int step = 0; step <= 200; ++step) {
            model.curve.push_back({step / 200.0, world_.predicted_s(step / 200.0)});
        }
        return model;
    }

    std::optional<Model> model_of(Method method) override {
        if (method != Method::emulated) {
            return std::nullopt;
        }
        Model emulating = model();
        for (Prediction& each : emulating.curve) {
            each.seconds = std::ranges::max(finish_s(each.share, method));
        }
        return emulating;
    }

private:
    std::array<double, 2> finish_s(double share, Method method) const {
        std::array<double, 2> seconds = world_.finish_s(share);
        for (const int device : {0, 1}) {
            if (method == Method::emulated && seconds[device] > 0) {
                const double gain = world_.emulation_gains[device];
                seconds[device] /= gain > 0 ? gain : throw Unsuitable("it has no int8 units");
            }
        }
        return seconds;
    }

    ops::Execution execute(double share, Method method, ops::Purpose purpose) {
        using ops::Purpose;
        latest_share_ = share;
        const double factor =
            (1 + world_.drift_per_s * world_.now_s) * std::exp(world_.noise * normal_(generator_));
        auto [first_s, second_s] = finish_s(share, method);
        second_s /= share < 1 || world_.busy_threads > 0 ? world_.busy_gain : 1;
        ops::Execution execution{
            .seconds = factor * std::max(first_s, second_s),
            .work = {{.share = 1 - share, .finish_s = factor * first_s, .threads = share < 1 ? 3 : 0},
                     {share, factor * second_s}}};
        for (DeviceWork& work : execution.work) {
            work.emulated = method == Method::emulated ? std::optional(Emulated{1, 0, 15}) : std::nullopt;
        }
        execution.seconds += purpose == Purpose::check   ? world_.first_time_s
                             : purpose == Purpose::trace ? world_.tracing_s
                                                         : 0;
        execution.timeline.total_s = execution.seconds;
        if (purpose == Purpose::sample) {
            world_.sampled_shares.push_back(share);
        }
        world_.now_s += execution.seconds;
        return execution;
    }

    SimulatedRun& world_;
    Shape shape_;
    std::mt19937_64 generator_;
    std::normal_distribution<double> normal_;
    double latest_share_ = 0;
};

} // namespace

Run SimulatedRun::run() {
    Run result{.status = RunStatus::done, .plan = plan};
    const auto collect = [&](const Event& event) {
        if (const auto* point = std::get_if<Point>(&event)) {
            result.points.resize(std::max<std::size_t>(result.points.size(), point->id + 1));
            result.points[point->id] = *point;
        } else if (const auto* warning = std::get_if<Warning>(&event)) {
            result.warnings.push_back(*warning);
        } else if (const auto* step = std::get_if<event::Progress>(&event)) {
            progress.push_back(*step);
        }
    };
    measure::Context context{plan, gauges, [&] { return now_s; }, collect, 0, skip};
    context.read_cpu = [&] {
        return CpuTimes{.wall_s = now_s,
                        .cores = 1,
                        .own_s = (1 - others_cores) * now_s,
                        .busy_s = now_s,
                        .stolen_s = {0},
                        .waited_s = {{"1", others_cores * now_s}}};
    };
    context.time_fixed_load = [] { return 1e-4; };
    context.beside_fixed_load = [&](int threads, const std::function<void()>& action) {
        busy_threads = threads;
        action();
        busy_threads = 0;
    };
    const auto make_problem = [&](const Shape& shape) {
        if (shape.m == unallocatable_m) {
            throw std::runtime_error("out of host memory");
        }
        return std::make_unique<SimulatedProblem>(*this, shape);
    };
    measure::run_experiment(context, make_problem);
    return result;
}

} // namespace splitpoint::testing
