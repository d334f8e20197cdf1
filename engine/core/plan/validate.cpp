#include "engine/core/plan/validate.hpp"

#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/options.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/limits.hpp"
#include "kernels/api/device_id.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

namespace splitpoint {
namespace {

/// So that 0.333:0.333:0.333 passes.
constexpr double share_sum_slack = 0.002;

void require(bool condition, const char* otherwise) {
    if (!condition) {
        throw InputError(otherwise);
    }
}

template <class Number>
void require_range(std::string_view what, Number value, std::type_identity_t<Number> low,
                   std::type_identity_t<Number> high) {
    if (!std::isfinite(value) || value < low || value > high) {
        throw InputError(fmt::format("{} must be from {} to {}, not {}", what, low, high, value));
    }
}

bool has_strategy(const Plan& plan, Strategy strategy) {
    return std::ranges::count(plan.strategies, strategy) > 0;
}

void check_numbers(const Plan& plan) {
    require_range("the name's length in bytes", std::ssize(plan.name), 0, limits::name_bytes);
    // The parsers know the limits of numbers, and a plan from JSON has not been through them.
    for (Plan parsed; const PlanOption& option : plan_options()) {
        if (option.kind == PlanOption::Kind::number || option.key == "chunks" || option.key == "blocks") {
            option.set(parsed, option.get(plan), {});
        }
    }
    require_range("the tolerance", plan.tolerance, 0, 1);
    require_range("the time budget in seconds", plan.budget_s, 0.001, limits::budget_s);
    require_range("the number of chunk counts", std::ssize(plan.chunks), 0, limits::shares);
    if (plan.device_memory_bytes != 0 && plan.device_memory_bytes < limits::least_device_memory_bytes) {
        throw InputError(fmt::format("the device memory cap must be at least {}, not {}",
                                     format_bytes(limits::least_device_memory_bytes),
                                     format_bytes(plan.device_memory_bytes)));
    }
}

void check_sizes(const Plan& plan) {
    if (plan.sizes.empty() && plan.a_file.empty()) {
        throw InputError("the plan has no sizes; give some, such as " + kind_of(plan).example_sizes);
    }
    require_range("the number of sizes", std::ssize(plan.sizes), 0, limits::sizes);
    std::set<Shape> seen;
    for (const Shape& shape : plan.sizes) {
        const std::array dimensions{shape.m, shape.n, shape.k};
        for (int index = 0; index < kind_of(plan).dimensions; ++index) {
            require_range("a size", dimensions.at(index), 1, limits::dimension);
        }
        if (!seen.insert(shape).second) {
            throw InputError(fmt::format("the size {} is listed twice", format_shape(shape)));
        }
    }
}

void check_devices(const Plan& plan) {
    require_range("the number of devices", std::ssize(plan.devices), 0, limits::devices);
    for (const std::string& id : plan.devices) {
        if (parse_devices(id) != std::vector{id}) {
            throw InputError(fmt::format("unknown device {}", in_quotes(id)));
        }
        // Probes load one device at a time. Otherwise a repeated slice is a second one of that size.
        const bool at_once = plan.goal != Goal::probe;
        if (std::ranges::count(plan.devices, id) > 1 && !(at_once && kernels::is_slice(id))) {
            throw InputError(fmt::format("the device {} is listed twice", id));
        }
        const std::string_view whole = kernels::whole_device_of(id);
        if (at_once && whole != id && std::ranges::count(plan.devices, whole) > 0) {
            throw InputError(fmt::format(
                "{} is part of {}, so the two cannot work side by side; use two slices instead", id, whole));
        }
    }
    require(plan.devices.size() != 1 || !has_strategy(plan, Strategy::dynamic),
            "the strategy dynamic needs two devices or more");
    require(!plan.reuse || plan.devices != std::vector<std::string>{cpu_id},
            "measuring reuse needs an accelerator among the devices");
}

void check_shares(const Plan& plan) {
    require_range("the number of shares", std::ssize(plan.shares), 0, limits::shares);
    require(plan.shares.empty() || has_strategy(plan, Strategy::static_split),
            "shares belong to the strategy static, which the plan does not have");
    const std::size_t devices = plan.devices.size();
    for (const Shares& shares : plan.shares) {
        require_range("the number of fractions in a share", std::ssize(shares), 1, limits::devices);
        for (const double share : shares) {
            require_range("a share", share, 0, 1);
            if (kind_of(plan).indivisible && share != 0 && share != 1) {
                throw InputError(fmt::format("{} runs whole on one device, so a share is 0 or 1, not {}",
                                             plan.workload, share));
            }
        }
        if (shares.size() == 1) {
            require(devices != 1 || shares[0] == 0 || shares[0] == 1,
                    "a split needs two devices, and the plan has one");
            continue;
        }
        if (devices != 0 && shares.size() != devices) {
            throw InputError(fmt::format("the shares {} are for {} devices, and the plan has {}",
                                         spell_shares({shares}), shares.size(), devices));
        }
        if (const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
            std::abs(sum - 1) > share_sum_slack) {
            throw InputError(
                fmt::format("the shares {} add up to {:.4g}, not 1", spell_shares({shares}), sum));
        }
    }
}

void check_files(const Plan& plan) {
    require(plan.a_file.empty() == plan.b_file.empty() || !takes_option(kind_of(plan), "b"),
            "give files for both A and B, or for neither");
    require(plan.output_file.empty() || plan.goal == Goal::multiply, "only multiply writes an output file");
    require(plan.a_file.empty() || plan.sizes.size() <= 1,
            "the operand files set the size, so the plan cannot list sizes too");
}

void check_goal(const Plan& plan) {
    if (plan.goal == Goal::find) {
        require(plan.devices.empty() || plan.devices.size() == 2,
                "find searches between exactly two devices");
        require(has_strategy(plan, Strategy::static_split),
                "find searches static shares, so it needs the strategy static");
        require(plan.shares.empty(), "find chooses the shares itself; use run to measure shares of your own");
    } else if (plan.goal == Goal::multiply) {
        require(plan.workload == Plan{}.workload,
                "multiply computes a matrix product, and takes no workload");
        require(!plan.a_file.empty() && !plan.output_file.empty(),
                "multiply needs files for A, B and the result");
        require(plan.strategies == std::vector{Strategy::static_split} && plan.shares.size() <= 1 &&
                    plan.launch_orders.size() == 1,
                "multiply computes one product, at one static share");
        require(plan.memory != MemoryMode::resident,
                "multiply brings its result to host memory, so it cannot be resident");
    }
}

template <class Enum>
void require_among(const WorkloadKind& kind, std::string_view what, Enum value,
                   const std::vector<Enum>& known) {
    if (std::ranges::count(known, value) == 0) {
        std::vector<std::string_view> names(known.size());
        std::ranges::transform(known, names.begin(), [](Enum one) { return name_of(one); });
        throw InputError(fmt::format("{} has no {} {}; choose from {}", kind.name, what, name_of(value),
                                     fmt::join(names, ", ")));
    }
}

void check_workload(const Plan& plan) {
    const WorkloadKind& kind = kind_of(plan);
    require_among(kind, "precision", plan.precision, kind.precisions);
    for (const Strategy strategy : plan.strategies) {
        require_among(kind, "strategy", strategy, kind.strategies);
    }
    for (const PlanOption& option : plan_options()) {
        if (!takes_option(kind, option.key) && !option.is_default(plan)) {
            throw InputError(fmt::format("{} does not apply to {}", option.flag(), kind.name));
        }
    }
    std::vector<Method> methods(kind.methods.size());
    std::ranges::transform(kind.methods, methods.begin(), &MethodTraits::id);
    for (const Method method : plan.methods) {
        require_among(kind, "method", method, methods);
    }
    require_range("the number of block sizes", std::ssize(plan.blocks), 0, limits::blocks);
}

} // namespace

void validate(const Plan& typed) {
    if (typed.goal == Goal::probe) {
        check_numbers(typed);
        check_devices(typed);
        require_range("the sustained time in seconds", typed.sustain_s, 0, limits::sustain_s);
        return;
    }
    const Plan plan = fitted(typed);
    check_workload(plan);
    require(!plan.strategies.empty(), "the plan has no strategy");
    require(!plan.launch_orders.empty(), "the plan has no launch order");
    require(!plan.chunks.empty() || !has_strategy(plan, Strategy::dynamic),
            "the strategy dynamic needs a chunk count");
    check_numbers(plan);
    check_files(plan);
    check_goal(plan);
    check_sizes(plan);
    check_devices(plan);
    check_shares(plan);
    if (const auto check = kind_of(plan).check) {
        check(plan);
    }
    if (const std::int64_t points = count_points(plan); points > limits::points) {
        throw InputError(fmt::format("the plan has {} points; the limit is {}", points, limits::points));
    }
}

} // namespace splitpoint
