// The functions of the C API that choose devices.

#include "engine/core/plan/validate.hpp"
#include "engine/core/policy/policy.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/library/api/engine.hpp"
#include "engine/library/api/report.hpp"
#include "kernels/api/device_id.hpp"

#include <fmt/core.h>

#include <numeric>

namespace splitpoint::library {
namespace {

/// Its devices are opened now, so that a policy for other hardware is an error and not a slow program.
SharedChoice choice_in(const char* file) {
    try {
        SharedChoice choice = policy_choice(exec::read_policy(file));
        if (choice->orders.least_flops < HUGE_VAL) {
            open_for(*choice);
        }
        return choice;
    } catch (const std::runtime_error& error) {
        throw Failure(SPLITPOINT_ERROR_POLICY, printable(error.what()));
    }
}

std::vector<std::string> checked_devices(const char* const* devices, int count) {
    if (devices == nullptr || std::count(devices, devices + count, nullptr) > 0) {
        throw Failure(-2, "devices (argument 2) is null, or holds a null");
    }
    std::vector<std::string> ids(devices, devices + count);
    try {
        validate(Plan{.sizes = {{1, 1, 1}}, .devices = ids, .shares = {{1}}});
    } catch (const InputError& error) {
        throw Failure(-2, fmt::format("devices (argument 2): {}", error.what()));
    }
    return ids;
}

std::vector<double> checked_shares(const double* given, int count) {
    constexpr double tolerance = 1e-6;
    if (given == nullptr) {
        throw Failure(-3, "shares (argument 3) is null");
    }
    std::vector<double> shares(given, given + count);
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    if (std::ranges::min(shares) < 0 || std::isnan(total) || std::abs(total - 1) > tolerance) {
        throw Failure(-3, "shares (argument 3) must each be at least 0, and add up to 1");
    }
    std::ranges::transform(shares, shares.begin(), [total](double share) { return share / total; });
    return shares;
}

} // namespace

extern "C" int splitpoint_use_policy(const char* file) {
    return guarded(__func__, [&] {
        const SharedChoice choice = file != nullptr ? choice_in(file) : stored_choice(nullptr);
        choose(choice);
        if (!choice->lack.empty()) {
            throw Failure(SPLITPOINT_ERROR_POLICY, choice->lack);
        }
    });
}

extern "C" int splitpoint_use_split(int count, const char* const* devices, const double* shares) {
    return guarded(__func__, [&] {
        if (count < 1 || count > limits::devices) {
            throw Failure(-1, fmt::format("count (argument 1) is {}, and must be from 1 to {}", count,
                                          limits::devices));
        }
        const std::vector<std::string> ids = checked_devices(devices, count);
        const SharedChoice choice = split_choice(ids, checked_shares(shares, count));
        try {
            if (!std::ranges::all_of(ids, kernels::is_cpu)) {
                open_for(*choice);
            }
        } catch (const std::runtime_error& error) {
            throw Failure(SPLITPOINT_ERROR_DEVICE,
                          fmt::format("cannot use {}: {}", joined(ids), printable(error.what())));
        }
        choose(choice);
    });
}

} // namespace splitpoint::library
