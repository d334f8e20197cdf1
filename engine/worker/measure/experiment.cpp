#include "engine/worker/measure/experiment.hpp"

#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/sampling.hpp"
#include "engine/core/plan/tradeoff.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/limits.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "engine/runtime/execute/clock.hpp"
#include "engine/worker/measure/fixed_load.hpp"
#include "engine/worker/measure/sampler.hpp"
#include "engine/worker/measure/search.hpp"
#include "engine/worker/measure/sensors.hpp"

#include <fmt/core.h>

#include <limits>

namespace splitpoint::measure {
namespace {

std::vector<Setting> unmeasured_settings(const Context& context, const Shape& shape) {
    std::vector<const Setting*> measured;
    for (const Setting& setting : context.skip) {
        if (setting.shape == shape) {
            measured.push_back(&setting);
        }
    }
    std::vector<Setting> settings = settings_for(context.plan, shape);
    std::erase_if(settings, [&](const Setting& setting) {
        return std::ranges::any_of(measured, [&](const Setting* other) { return *other == setting; });
    });
    return settings;
}

class SizeRun {
public:
    SizeRun(Context& context, const Shape& shape, ops::Problem& problem, Pace& pace)
        : context_(context), problem_(problem), pace_(pace), sampler_(context, problem, pace),
          settings_(unmeasured_settings(context, shape)), study_{.shape = shape} {}

    void run() {
        const Plan& plan = context_.plan;
        const double start_s = context_.now_s();
        if (plan.devices.size() == 2 && !kind_of(plan).indivisible &&
            std::ranges::count(plan.strategies, Strategy::static_split) > 0) {
            const bool compiles = std::ranges::count(plan.devices, DeviceKind::opencl, device_kind) > 0;
            pace_.announce(compiles ? "timing each device; the first time, OpenCL compiles for a minute or so"
                                    : "timing each device, to predict the shares");
            attempt("no-model", "No prediction", [&] { study_.model = problem_.model(); });
        }
        const std::vector<Setting> variants = searched_variants(plan, study_.shape);
        const bool searches = !variants.empty();
        sampler_.expect(settings_.size() + (searches ? limits::find_shares : 0), predicted_round_s(),
                        context_.now_s() - start_s);
        const double budget_s = searches ? find(variants) : plan.budget_s;
        for (const Setting& setting : settings_) {
            sampler_.add(setting);
        }
        sampler_.converge(budget_s);
        sampler_.conclude(budget_s * sampling::fresh_budget);
        if (plan.reuse) {
            attempt("no-reuse", "Reuse was not measured", [&] { study_.reuse = problem_.measure_reuse(); });
        }
        if (tradeoff::is_studied(plan) && !context_.points_only) {
            const ops::Reporter reporter{std::bind_front(&Pace::announce, &pace_), context_.emit};
            attempt("no-tradeoff", "Time against error was not measured",
                    [&] { study_.tradeoff = problem_.measure_tradeoff(reporter); });
        }
    }

private:
    /// Adds to the study. The points do not depend on it, so a failure is only a warning.
    void attempt(const char* code, const char* loss, const std::function<void()>& action) {
        try {
            action();
            context_.emit(study_);
        } catch (const std::exception& error) {
            context_.emit(Warning{
                code, fmt::format("{} at size {}: {}.", loss, format_shape(study_.shape), error.what())});
        }
    }

    double predicted_round_s() const {
        if (!study_.model) {
            return 0;
        }
        const double best_s = analysis::predicted_best(*study_.model)->seconds;
        double round_s = context_.plan.goal == Goal::find ? limits::find_shares * best_s : 0;
        for (const Setting& setting : settings_) {
            round_s += setting.shares.empty()
                           ? best_s
                           : analysis::predict(*study_.model, setting.shares[1]).value_or(0);
        }
        return round_s;
    }

    Setting at_share(Setting variant, double share) const {
        variant.shares = shares_per_device({share}, 2);
        variant.order = share > 0 && share < 1 ? context_.plan.launch_orders[0] : LaunchOrder::listed;
        return variant;
    }

    std::optional<Sighting> scout(const Setting& variant, double share) {
        const Point point = sampler_.scout(at_share(variant, share));
        if (!is_usable(point)) {
            return std::nullopt;
        }
        return Sighting{point.timing->median_s, {point.work[0].finish_s, point.work[1].finish_s}};
    }

    /// What the search of the first variant has left for the others.
    struct Trail {
        std::vector<double> single_shares;
        std::optional<Prediction> best_split;
        double best_s = std::numeric_limits<double>::infinity();
    };

    Trail search_first(const Setting& variant) {
        Trail trail;
        const Probe probe = [&](double share) {
            const std::optional<Sighting> seen = scout(variant, share);
            const bool splits = share > 0 && share < 1;
            if (!splits) {
                trail.single_shares.push_back(share);
            } else if (seen && (!trail.best_split || seen->seconds < trail.best_split->seconds)) {
                trail.best_split = {share, seen->seconds};
            }
            trail.best_s = seen ? std::min(trail.best_s, seen->seconds) : trail.best_s;
            return seen;
        };
        if (study_.model) {
            search(*study_.model, problem_.parts(), probe);
        } else {
            // One device cannot be calibrated. Its point will say why, and the other one still has an answer.
            probe(0);
            probe(1);
        }
        return trail;
    }

    /// Returns the time for sampling what it has found.
    double search_later(const Setting& variant, const Trail& trail) {
        const Plan& plan = context_.plan;
        const Probe probe = [&](double share) { return scout(variant, share); };
        std::optional<Model> model;
        try {
            model = problem_.model_of(variant.method);
        } catch (const std::exception&) {
            // A device lacks the method, and its point will say why. A CPU that was too slow to try stays so.
            for (const int device : {0, 1}) {
                if (!is_cpu(plan.devices[device]) || std::ranges::count(trail.single_shares, device) > 0) {
                    probe(device);
                }
            }
            return sampling::search_budget_s(plan, trail.best_s);
        }
        if (model) {
            search_rival(*model, trail.best_s, problem_.parts(), probe);
            return sampling::search_budget_s(
                plan,
                std::min(trail.best_s, analysis::predicted_best(*model).value_or(Prediction{}).seconds));
        }
        std::vector<double> shares = trail.single_shares;
        if (trail.best_split) {
            shares.push_back(trail.best_split->share);
        }
        search_again(shares, trail.best_s, problem_.parts(), probe);
        return plan.budget_s;
    }

    /// Searches every variant. Returns the time for sampling what it has found.
    double find(const std::vector<Setting>& variants) {
        const Plan& plan = context_.plan;
        const Trail trail = search_first(variants.front());
        double budget_s =
            study_.model ? sampling::search_budget_s(plan, analysis::predicted_best(*study_.model)->seconds)
                         : plan.budget_s;
        for (const Setting& variant : std::span(variants).subspan(1)) {
            budget_s += search_later(variant, trail);
        }
        return std::min(budget_s, plan.budget_s);
    }

    Context& context_;
    ops::Problem& problem_;
    Pace& pace_;
    Sampler sampler_;
    std::vector<Setting> settings_;
    Study study_;
};

void multiply(Context& context, ops::Problem& problem) {
    const Plan& plan = context.plan;
    Setting setting{.shape = plan.sizes.front(), .order = plan.launch_orders.front()};

    setting.shares =
        shares_per_device(plan.shares.empty() ? Shares{0} : plan.shares.front(), plan.devices.size());
    // Stored runs may have settled the choice, by ruling a method out.
    std::vector<Method> methods = plan.methods;
    std::erase_if(methods, [&](Method method) {
        return std::ranges::count(context.skip, method, &Setting::method) > 0;
    });
    setting.method = methods.size() == 1 ? methods.front() : problem.quickest_method(setting.shares);
    Subject subject(context, problem, setting);
    subject.start(0);
    if (subject.is_alive()) {
        problem.write_result(plan.output_file);
    }
    subject.publish();
}

void fail_size(Context& context, const Shape& shape, const std::string& cause) {
    std::vector<Setting> settings = unmeasured_settings(context, shape);
    if (context.plan.goal == Goal::find) {
        settings.push_back({.shape = shape, .shares = {0, 1}});
    }
    for (const Setting& setting : settings) {
        context.emit(failed_point(context, setting, cause));
    }
}

} // namespace

void run_experiment(Context& context, const ProblemMaker& make_problem) {
    const Plan& plan = context.plan;
    if (plan.goal == Goal::multiply) {
        multiply(context, *make_problem(plan.sizes.front()));
        return;
    }
    for (const Warning& warning : sharing_warnings(context)) {
        context.emit(warning);
    }
    std::vector<Shape> sizes = plan.sizes;
    std::erase_if(sizes, [&](const Shape& shape) {
        return plan.goal != Goal::find && unmeasured_settings(context, shape).empty();
    });
    Pace pace(context, sizes);
    for (std::size_t index = 0; index < sizes.size(); ++index) {
        pace.begin_size(index);
        std::unique_ptr<ops::Problem> problem;
        try {
            problem = make_problem(sizes[index]);
        } catch (const InputError&) {
            throw;
        } catch (const std::exception& error) {
            fail_size(context, sizes[index], error.what());
            continue;
        }
        SizeRun(context, sizes[index], *problem, pace).run();
    }
}

Context make_context(const Plan& plan, execute::Machine& machine, std::function<void(const Event&)> emit) {
    Context context{.plan = plan, .now_s = execute::now_s, .emit = std::move(emit)};
    for (execute::Unit& unit : machine) {
        Gauge& gauge = context.gauges.emplace_back(Gauge{unit.info});
        if (unit.station) {
            gauge.read = [&unit](kernels::Sensors wanted) {
                return unit.station->accelerator().read_sensors(wanted);
            };
        }
    }
    context.read_cpu = [cores = allowed_cores()] { return read_cpu_times(cores); };
    if (const std::shared_ptr<FixedLoad> load = FixedLoad::on(machine)) {
        context.time_fixed_load = std::bind_front(&FixedLoad::seconds, load);
        context.beside_fixed_load = std::bind_front(&FixedLoad::beside, load);
    }
    return context;
}

} // namespace splitpoint::measure
