#include "engine/core/plan/expand.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/core/types/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

namespace splitpoint {
namespace {

template <class Value>
std::vector<Value> each_once(std::vector<Value> values) {
    std::set<Value> seen;
    std::vector<Value> distinct;
    for (Value& value : values) {
        if (seen.insert(value).second) {
            distinct.push_back(std::move(value));
        }
    }
    return distinct;
}

std::vector<std::vector<double>> static_divisions(const Plan& plan) {
    std::vector<Shares> divisions = plan.shares;
    if (kind_of(plan).indivisible && divisions.empty()) {
        for (std::size_t device = 0; device < plan.devices.size(); ++device) {
            divisions.emplace_back(plan.devices.size()).at(device) = 1;
        }
        return divisions;
    }
    for (int step = 0; plan.shares.empty() && step <= plan.steps; ++step) {
        divisions.push_back({static_cast<double>(step) / plan.steps});
    }
    for (Shares& division : divisions) {
        division = shares_per_device(division, plan.devices.size());
    }
    return each_once(std::move(divisions));
}

/// All of the work on the first device that passes; nothing if none does.
std::optional<std::vector<double>> alone_on(const Plan& plan, bool (*fits)(std::string_view id)) {
    const auto device = std::ranges::find_if(plan.devices, fits);
    if (device == plan.devices.end()) {
        return std::nullopt;
    }
    std::vector<double> division(plan.devices.size());
    division[static_cast<std::size_t>(device - plan.devices.begin())] = 1;
    return division;
}

std::vector<double> baseline_division(const Plan& plan, Strategy strategy) {
    const Baseline& baseline = *find_baseline(strategy);
    if (auto division = alone_on(plan, baseline.runs_on)) {
        return *division;
    }
    throw InputError(
        fmt::format("the strategy {} needs {} among the devices", name_of(strategy), baseline.needs));
}

/// The settings of one variant and strategy, before their launch orders.
std::vector<Setting> divided(const Plan& plan, Setting setting) {
    std::vector<Setting> settings;
    if (const MethodTraits* method = find_method(plan, setting.method);
        method != nullptr && method->cpu_only) {
        const auto division = alone_on(plan, is_cpu);
        if (!division && !plan.methods.empty()) {
            throw InputError(
                fmt::format("the method {} needs the CPU among the devices", name_of(method->id)));
        }
        // One point serves the static and the dynamic strategy alike.
        if (division && (setting.strategy == Strategy::static_split ||
                         std::ranges::count(plan.strategies, Strategy::static_split) == 0)) {
            setting.strategy = Strategy::static_split;
            setting.shares = *division;
            settings.push_back(setting);
        }
    } else if (setting.strategy == Strategy::dynamic) {
        for (const int chunks : each_once(plan.chunks)) {
            setting.chunks = chunks;
            settings.push_back(setting);
        }
    } else if (plan.goal != Goal::find) {
        for (const std::vector<double>& division : static_divisions(plan)) {
            setting.shares = division;
            settings.push_back(setting);
        }
    }
    return settings;
}

} // namespace

std::vector<double> shares_per_device(const Shares& shares, std::size_t devices) {
    if (devices < 2) {
        return {1};
    }
    if (shares.size() == 1 || devices == 2) {
        // Rounded, so that the rest of 0.9 is 0.1 and not 0.09999999999999998.
        const double rest = std::round((1 - shares.back()) / static_cast<double>(devices - 1) * 1e15) / 1e15;
        std::vector<double> division(devices, rest);
        division[1] = shares.back();
        return division;
    }
    std::vector<double> division = shares;
    if (const double sum = std::accumulate(shares.begin(), shares.end(), 0.0); std::abs(sum - 1) > 1e-12) {
        for (double& share : division) {
            share /= sum;
        }
    }
    return division;
}

std::vector<Setting> variants_for(const Plan& plan, const Shape& shape) {
    const WorkloadKind& kind = kind_of(plan);
    std::vector<Method> methods = each_once(plan.methods);
    if (std::ranges::count(methods, Method::emulated) > 0) {
        std::ranges::sort(methods); // Native comes first, so that the stored model describes it.
    }
    const bool is_hybrid = plan.devices.size() > 1 && std::ranges::any_of(plan.devices, is_cpu);
    for (const MethodTraits& method : kind.methods) {
        if (plan.methods.empty() && !method.on_request &&
            (!method.hybrid || is_hybrid || plan.devices.empty())) {
            methods.push_back(method.id);
        }
    }
    std::vector<int> blocks = each_once(plan.blocks);
    if (blocks.empty()) {
        blocks.push_back(kind.default_block == nullptr ? 0 : kind.default_block(shape));
    }
    methods.resize(std::max<std::size_t>(methods.size(), 1));
    std::vector<Setting> variants;
    for (const Method method : methods) {
        for (const int block : blocks) {
            variants.push_back({.shape = shape, .method = method, .block = block});
        }
    }
    return variants;
}

std::vector<Setting> searched_variants(const Plan& plan, const Shape& shape) {
    std::vector<Setting> variants = variants_for(plan, shape);
    std::erase_if(variants, [&](const Setting& variant) {
        const MethodTraits* method = find_method(plan, variant.method);
        return plan.goal != Goal::find || (method != nullptr && method->cpu_only);
    });
    return variants;
}

std::vector<Setting> settings_for(const Plan& plan, const Shape& shape) {
    std::vector<Setting> settings;
    const std::vector<LaunchOrder> orders = each_once(plan.launch_orders);
    const auto add = [&](Setting setting) {
        if (std::ranges::count_if(setting.shares, [](double share) { return share > 0; }) != 1) {
            for (const LaunchOrder order : orders) {
                setting.order = order;
                settings.push_back(setting);
            }
        } else {
            settings.push_back(std::move(setting));
        }
    };
    for (const Strategy strategy : each_once(plan.strategies)) {
        if (find_baseline(strategy) != nullptr) {
            add({.shape = shape, .strategy = strategy, .shares = baseline_division(plan, strategy)});
            continue;
        }
        for (Setting& variant : variants_for(plan, shape)) {
            variant.strategy = strategy;
            std::ranges::for_each(divided(plan, variant), add);
        }
    }
    return settings;
}

std::int64_t count_points(const Plan& plan) {
    Plan placed = plan;
    if (placed.devices.empty()) {
        placed.devices = {"cpu", "cuda:0"};
    }
    const std::int64_t each = std::ssize(settings_for(placed, {})) +
                              limits::find_shares * std::ssize(searched_variants(placed, {}));
    return each * std::max<std::int64_t>(std::ssize(plan.sizes), 1);
}

std::int64_t host_bytes(const Plan& plan, const Shape& shape) {
    const double bytes = kind_of(plan).demand(plan, shape).host_bytes;
    return bytes >= 9e18 ? std::numeric_limits<std::int64_t>::max() : static_cast<std::int64_t>(bytes);
}

} // namespace splitpoint
