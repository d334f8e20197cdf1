#include "app/services/session/choose_split.hpp"

#include "app/services/session/precedent.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace splitpoint {
namespace {

constexpr double farthest_factor = 4;
constexpr double farthest_method_factor = 1.5;
/// With nothing measured, a smaller product is not worth opening a GPU for.
constexpr Shape least_for_gpu{1024, 1024, 1024};

/// By which the farthest dimension differs.
double factor_between(const Shape& left, const Shape& right) {
    const auto factor = [](double one, double other) { return std::max(one / other, other / one); };
    return std::max({factor(left.m, right.m), factor(left.n, right.n), factor(left.k, right.k)});
}

/// `cpu 25%, cuda:0 75%`, or `cpu alone`.
std::string division_text(const Plan& plan) {
    if (plan.devices.size() == 1) {
        return plan.devices[0] + " alone";
    }
    std::string text;
    for (std::size_t device = 0; device < plan.devices.size(); ++device) {
        text += fmt::format("{}{} {}", device == 0 ? "" : ", ", plan.devices[device],
                            format_share(plan.shares[0][device]));
    }
    return text;
}

/// Devices without work are left out, so that they are not even opened.
void divide(Plan& plan, const std::vector<std::string>& devices, const std::vector<double>& shares) {
    plan.devices.clear();
    plan.shares = {Shares{}};
    for (std::size_t device = 0; device < devices.size(); ++device) {
        if (shares[device] > 0) {
            plan.devices.push_back(devices[device]);
            plan.shares[0].push_back(shares[device]);
        }
    }
}

/// Absent unless both methods were timed at the precedent's size.
std::optional<Method> slower_method(const Precedent& precedent) {
    const bool emulates = asks_for_emulation(precedent.best.setting);
    const bool had_rival = std::ranges::any_of(precedent.run.points, [&](const Point& point) {
        return point.setting.shape == precedent.verdict.shape && is_usable(point) &&
               point.setting.method == (emulates ? Method::native : Method::emulated);
    });
    return had_rival ? std::optional(emulates ? Method::native : Method::emulated) : std::nullopt;
}

void adopt(const Precedent& precedent, const Shape& shape, MultiplyOutcome& product) {
    const Run& run = precedent.run;
    Plan& plan = product.plan;
    divide(plan, run.plan.devices, shares_done(precedent.best));
    plan.threads = run.plan.threads;
    plan.launch_orders = {precedent.best.setting.order};
    product.split_from = run.id;
    // Which method wins depends on the size, so a distant one leaves the choice to the worker.
    product.ruled_out = factor_between(precedent.verdict.shape, shape) <= farthest_method_factor
                            ? slower_method(precedent)
                            : std::nullopt;
    product.split_reason = fmt::format("Used the stored best split of run {} at size {}: {}.", run.id,
                                       format_shape(precedent.verdict.shape), division_text(plan));
}

std::string device_without_advice(const Hardware& hardware, const Plan& plan, const Shape& shape) {
    const auto& devices = plan.devices.empty() ? hardware.default_devices : plan.devices;
    const auto gpu = std::ranges::find_if(devices, [&](const std::string& id) {
        const auto device = find_device(hardware, id);
        return device && is_gpu(*device) && !device->unsupported.contains(plan.precision);
    });
    const bool has_cpu = devices.empty() || std::ranges::count(devices, cpu_id) > 0;
    if (gpu != devices.end() && (!has_cpu || gemm_flops(shape) >= gemm_flops(least_for_gpu))) {
        return *gpu;
    }
    return has_cpu ? cpu_id : devices.front();
}

} // namespace

void choose_split(const db::Store& store, const Hardware& hardware, const Shape& shape,
                  MultiplyOutcome& product) {
    Plan& plan = product.plan;
    const Plan asked = plan;
    struct Choice {
        std::tuple<bool, double, bool> distance; ///< Held back, the factor, and in other memory.
        Shape size;
        double seconds;
    };
    std::optional<Choice> chosen;
    const auto is_near = [&](const Shape& size) { return factor_between(size, shape) <= farthest_factor; };
    const auto consider = [&](const Precedent& precedent) {
        const Shape& size = precedent.verdict.shape;
        const Choice choice{
            {precedent.is_held_back, factor_between(size, shape), precedent.run.plan.memory != asked.memory},
            size,
            precedent.best.timing->median_s};
        // Between sets of devices, the times at one size decide.
        if (!chosen || choice.distance < chosen->distance ||
            (choice.distance == chosen->distance && size == chosen->size &&
             choice.seconds < chosen->seconds)) {
            chosen = choice;
            adopt(precedent, shape, product);
        }
        return true;
    };
    offer_precedents(store, candidate_runs(store, hardware, asked), hardware, asked, is_near, consider);
    if (chosen) {
        return;
    }
    divide(plan, {device_without_advice(hardware, plan, shape)}, {1});
    product.split_reason = fmt::format(
        "Used {}: no trusted run on this hardware has a split near size {}. Find one to do better.",
        division_text(plan), format_shape(shape));
}

} // namespace splitpoint
