#include "engine/plan/expand.hpp"

#include "engine/plan/limits.hpp"
#include "engine/types/input_error.hpp"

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
    for (int step = 0; plan.shares.empty() && step <= plan.steps; ++step) {
        divisions.push_back({static_cast<double>(step) / plan.steps});
    }
    for (Shares& division : divisions) {
        division = shares_per_device(division, plan.devices.size());
    }
    return each_once(std::move(divisions));
}

std::vector<double> baseline_division(const Plan& plan, Strategy strategy) {
    const bool needs_cuda = strategy == Strategy::cublasxt;
    const auto device = std::ranges::find_if(plan.devices, [&](const std::string& id) {
        return needs_cuda ? id.starts_with("cuda:") : id != "cpu";
    });
    if (device == plan.devices.end()) {
        throw InputError(needs_cuda ? "the strategy cublasxt needs a CUDA device among the devices"
                                    : "the strategy plain needs an accelerator among the devices");
    }
    std::vector<double> division(plan.devices.size());
    division[static_cast<std::size_t>(device - plan.devices.begin())] = 1;
    return division;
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

std::vector<Setting> settings_for(const Plan& plan, const Shape& shape) {
    std::vector<Setting> settings;
    const std::vector<LaunchOrder> orders = each_once(plan.launch_orders);
    const auto add = [&](Setting setting) {
        if (std::ranges::count_if(setting.shares, [](double share) { return share > 0; }) == 1) {
            settings.push_back(std::move(setting));
            return;
        }
        for (const LaunchOrder order : orders) {
            setting.order = order;
            settings.push_back(setting);
        }
    };
    for (const Strategy strategy : each_once(plan.strategies)) {
        if (strategy == Strategy::dynamic) {
            for (const int chunks : each_once(plan.chunks)) {
                add({.shape = shape, .strategy = strategy, .chunks = chunks});
            }
        } else if (strategy != Strategy::static_split) {
            add({.shape = shape, .strategy = strategy, .shares = baseline_division(plan, strategy)});
        } else if (plan.goal != Goal::find) {
            for (const std::vector<double>& division : static_divisions(plan)) {
                add({.shape = shape, .strategy = strategy, .shares = division});
            }
        }
    }
    return settings;
}

std::int64_t count_points(const Plan& plan) {
    Plan placed = plan;
    if (placed.devices.empty()) {
        placed.devices = {"cpu", "cuda:0"};
    }
    const std::int64_t each =
        std::ssize(settings_for(placed, {})) + (plan.goal == Goal::find ? limits::find_shares : 0);
    return each * std::max<std::int64_t>(std::ssize(plan.sizes), 1);
}

std::int64_t host_bytes(const Plan& plan, const Shape& shape) {
    // A long double holds every 64-bit integer exactly, and cannot overflow here.
    const auto elements = [](std::int64_t rows, std::int64_t columns, bool transposed, std::int64_t leading) {
        return static_cast<long double>(transposed ? columns : rows) *
               std::max(transposed ? rows : columns, leading);
    };
    const long double bytes = (elements(shape.m, shape.k, plan.transpose_a, plan.lda) +
                               elements(shape.k, shape.n, plan.transpose_b, plan.ldb) +
                               elements(shape.m, shape.n, false, plan.ldc)) *
                              element_bytes(plan.precision);
    constexpr auto most = std::numeric_limits<std::int64_t>::max();
    return bytes >= most ? most : static_cast<std::int64_t>(bytes);
}

} // namespace splitpoint
