#pragma once

#include "engine/core/types/run.hpp"
#include "engine/ops/common/timing.hpp"
#include "engine/ops/workload.hpp"
#include "kernels/loader/backends.hpp"

namespace splitpoint::bench {

/// Runs plans in this process, through the same code as the worker, on the CPU and one accelerator.
class Lab {
public:
    /// An empty `device` means the default one. Sizes with more work than a cube of `largest` are left out.
    Lab(const std::string& device, std::int64_t largest);

    kernels::Backends& backends() { return backends_; }
    const Hardware& hardware() const { return hardware_; }
    const std::string& device() const { return device_; }

    std::vector<Shape> sizes(const std::string& list) const;

    /// The accelerator alone, in f64.
    Plan plan(const Shape& shape) const;

    /// Throws if a point is wrong or has failed: no ratio is worth printing then.
    Run run(const Plan& plan);

private:
    kernels::Backends backends_;
    Hardware hardware_;
    std::string device_;
    std::int64_t largest_;
};

using Timer = ops::Timed;

/// One problem in memory, whose settings are verified once and then timed as often as wanted.
class Stand {
public:
    Stand(Lab& lab, const Plan& plan);

    execute::Machine& machine() { return *machine_; }
    ops::Problem& problem() { return *problem_; }
    double last_error() const { return last_error_; }

    /// Throws if the result is wrong.
    Timer timer(const Setting& setting);

private:
    std::unique_ptr<execute::Machine> machine_;
    std::unique_ptr<ops::Problem> problem_;
    double last_error_ = 0;
};

/// The median times of things that are sampled in turn: for `effort_s`, and `fewest` times at least.
std::vector<double> in_turn(std::span<const Timer> timers, std::size_t fewest, double effort_s);
std::array<double, 2> in_turn(const Timer& first, const Timer& second);

/// Null if the run has no usable point of that strategy.
const Point* fastest(const Run& run, Strategy strategy);

/// "1.52x (meets 1.40)"
std::string at_least(double ratio, double target);
std::string at_most(double ratio, double target);

} // namespace splitpoint::bench
