#include "engine/ops/gemm/problem.hpp"

#include "engine/core/matrices/matrix_file.hpp"
#include "engine/core/matrices/product_shape.hpp"
#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/tradeoff.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/ops/common/host_array.hpp"
#include "engine/ops/common/timing.hpp"
#include "engine/ops/gemm/accelerator_profile.hpp"
#include "engine/ops/gemm/baselines.hpp"
#include "engine/ops/gemm/planner/partition.hpp"
#include "engine/ops/gemm/planner/tiling.hpp"
#include "engine/ops/gemm/processor_profile.hpp"
#include "engine/ops/gemm/reuse.hpp"
#include "engine/ops/gemm/tradeoff.hpp"
#include "engine/ops/split/model.hpp"

#include <fmt/core.h>

namespace splitpoint::ops::gemm {
namespace {

/// Methods whose predicted times are within this factor are raced, unless that would take long.
constexpr double close_prediction = 1.3;
constexpr double raced_methods_below_s = 0.15;

std::vector<Region> regions_of(const Gemm& call, execute::Machine& machine, std::span<const double> shares) {
    const auto processor =
        std::ranges::find_if(machine, [](const execute::Unit& unit) { return !unit.station; });
    return divide_result(call.m, call.n, shares, processor - machine.begin());
}

std::optional<Emulation> emulation_in(const Plan& plan) {
    return allows_emulation(plan) ? std::optional(Emulation{accuracy_of(plan), allows_native(plan)})
                                  : std::nullopt;
}

class GemmProblem final : public Problem {
public:
    GemmProblem(const Plan& plan, const Shape& shape, execute::Machine& machine)
        : plan_(plan), emulation_(emulation_in(plan)), resident_(plan.memory == MemoryMode::resident),
          operands_(plan, shape, machine),
          verifier_(operands_.product(), operands_.host(), plan.a_file.empty() ? Data::random : Data::any,
                    plan.seed, machine.helpers()),
          divider_(divider_of(operands_, plan, machine)),
          emulating_divider_(divider_of(operands_, plan, machine, emulation_)) {}

    double flops() const override { return schedule::flops_of(operands_.product()); }

    std::unique_ptr<Trial> prepare(const Setting& setting) override {
        if (setting.strategy == Strategy::static_split) {
            require_work_for_each(setting.shares);
        }
        accuracy_ = emulation_ && setting.method == Method::emulated ? emulation_->accuracy : 0;
        if (!is_baseline(setting.strategy)) {
            return divider_for(setting.method).prepare(setting);
        }
        execute::Unit& unit = sole_device(divider_.machine(), setting);
        const Product product{operands_.product(), operands_.host()};
        unit.require(product.call.precision);
        if (setting.strategy == Strategy::cublas_emulated) {
            return make_vendor_emulation_trial(divider_, unit, product, resident_);
        }
        if (resident_) {
            throw Unsuitable("this baseline starts from host memory, so it has no resident form");
        }
        return setting.strategy == Strategy::plain ? make_plain_trial(divider_, unit, product)
                                                   : make_vendor_trial(divider_, unit, product);
    }

    Method quickest_method(const std::vector<double>& shares) override {
        if (plan_.methods.size() < 2) {
            return first_method();
        }
        const auto predicted_s = [&](Method method) {
            try {
                return std::ranges::max(divider_for(method).estimate(shares).second);
            } catch (const Unsuitable&) {
                return std::numeric_limits<double>::infinity();
            }
        };
        const std::array methods{Method::native, Method::emulated};
        const std::array times{predicted_s(methods[0]), predicted_s(methods[1])};
        const auto [best_s, worst_s] = std::ranges::minmax(times);
        if (best_s > raced_methods_below_s || worst_s > close_prediction * best_s) {
            return times[1] < times[0] ? methods[1] : methods[0];
        }
        const std::array trials{divider_for(methods[0]).prepare({.shares = shares}),
                                divider_for(methods[1]).prepare({.shares = shares})};
        return methods.at(winner_of_race(trials.size(), 3, [&](std::size_t index) {
            return trials.at(index)->execute(Purpose::sample).seconds;
        }));
    }

    Check verify() override { return verifier_.check(accuracy_); }

    std::vector<Warning> labels() const override {
        const auto memory = operands_.memory();
        std::vector<Warning> labels = pinning_labels({&memory[0], &memory[1], &memory[2]});
        if (verifier_.is_weak()) {
            const char* const doubt = "Rounding could be as large as this result, so its check says little. "
                                      "Look at the error, or use a higher precision.";
            labels.push_back({"weakly-verified", doubt});
        }
        return labels;
    }

    Model model() override { return build_model(divider_for(first_method())); }
    std::optional<Model> model_of(Method method) override { return build_model(divider_for(method)); }
    Reuse measure_reuse() override { return time_reuse(divider_.machine(), operands_, verifier_, resident_); }

    Tradeoff measure_tradeoff(const Reporter& reporter) override {
        return time_tradeoff(plan_, divider_.machine()[quickest_emulator(emulating_divider_)], operands_,
                             verifier_, reporter);
    }

    void write_result(const std::string& path) override {
        const kernels::Gemm& product = operands_.product();
        write_matrix(path, product.precision, operands_.host().c, product.m, product.n);
    }

private:
    Method first_method() const {
        return plan_.methods.empty() ? Method::none : std::ranges::min(plan_.methods);
    }
    Divider& divider_for(Method method) { return method == Method::emulated ? emulating_divider_ : divider_; }

    /// Otherwise one device's time would pass for that of a split.
    void require_work_for_each(const std::vector<double>& shares) const {
        const auto is_served = [](double share, const schedule::Region& region) {
            return share == 0 || region.area() > 0;
        };
        if (!std::ranges::equal(shares, regions_of(operands_.product(), divider_.machine(), shares),
                                is_served)) {
            throw Unsuitable("the result is too small to be divided like this");
        }
    }

    Plan plan_;
    std::optional<Emulation> emulation_;
    bool resident_;
    Operands operands_;
    Verifier verifier_;
    Divider divider_;
    Divider emulating_divider_;
    double accuracy_ = 0; ///< Of the trial that was prepared last, which is the one to be verified.
};

} // namespace

Divider divider_of(Operands& operands, const Plan& plan, execute::Machine& machine,
                   const std::optional<Emulation>& emulation) {
    Product product{operands.product(), operands.host(), emulation};
    product.call.precision = plan.precision; // Operands in f32 serve tf32 too.
    // A sweep gives the CPU large pieces anyway; the other goals are meant to be quick.
    const auto make_profile = [product, resident = plan.memory == MemoryMode::resident,
                               long_enough_s = plan.goal == Goal::sweep ? 0.08 : 0.012](execute::Unit& unit) {
        return unit.processor
                   ? make_processor_profile(unit, product, long_enough_s)
                   : std::make_unique<AcceleratorProfile>(unit, product, calibrate(unit, product), resident);
    };
    return {machine,
            {.result = product.result(),
             .precision = plan.precision,
             .divide = std::bind_front(regions_of, product.call, std::ref(machine)),
             .make_profile = make_profile,
             .reset = [&operands](Purpose purpose) { operands.reset_result(purpose == Purpose::check); }}};
}

void resolve(Plan& plan) {
    if (plan.a_file.empty()) {
        return;
    }
    const Shape shape = product_shape(plan);
    if (!plan.sizes.empty() && plan.sizes.front() != shape) {
        throw InputError(fmt::format("the operand files have size {}, not the plan's {}", format_shape(shape),
                                     format_shape(plan.sizes.front())));
    }
    plan.sizes = {shape};
    if (!plan.output_file.empty()) {
        check_matrix_output(plan.output_file);
    }
}

double needed_bytes(const Plan& plan, const Shape& shape) {
    double bytes =
        static_cast<double>(host_bytes(plan, shape)) + Verifier::working_bytes(shape, plan.precision);
    if (const auto emulation = emulation_in(plan); emulation && std::ranges::any_of(plan.devices, is_cpu)) {
        const Gemm product = kinds::product_of(plan, shape);
        const auto scratch_bytes = [&](double accuracy) {
            return rooms_of(product, processor_tiles(product, result_of(product), accuracy).tiling).bytes();
        };
        // Time against error also emulates at native accuracy.
        bytes += static_cast<double>(
            std::max(scratch_bytes(emulation->accuracy), tradeoff::is_studied(plan) ? scratch_bytes(0) : 0));
    }
    if (tradeoff::is_studied(plan)) {
        bytes += static_cast<double>(host_bytes(tradeoff::rounded(plan), shape)) +
                 Verifier::working_bytes(shape, plan.precision);
    }
    return bytes;
}

std::unique_ptr<Problem> make_problem(const Plan& plan, const Shape& shape, execute::Machine& machine) {
    machine.clear();
    return std::make_unique<GemmProblem>(plan, shape, machine);
}

} // namespace splitpoint::ops::gemm
