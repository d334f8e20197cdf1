#pragma once

#include "engine/core/types/study.hpp"
#include "engine/runtime/execute/launch.hpp"

namespace splitpoint::ops {

using execute::Execution;
using execute::Purpose;

/// One setting, ready to be executed any number of times.
class Trial {
public:
    virtual ~Trial() = default;
    virtual Execution execute(Purpose purpose) = 0;

    /// The tile size that a baseline settled on.
    virtual int tile() const { return 0; }
};

struct Check {
    std::optional<double> error;      ///< Relative, of the whole result; absent if that is not finite.
    std::optional<std::string> fault; ///< What is wrong, and where.
};

/// How a long measurement says what it is doing, and what it has doubts about.
struct Reporter {
    std::function<void(const std::string& activity)> announce;
    std::function<void(const Warning&)> warn;
};

/// One size of a workload, with its operands in memory. Trials must not outlive it.
class Problem {
public:
    virtual ~Problem() = default;

    virtual double flops() const = 0;
    virtual std::unique_ptr<Trial> prepare(const Setting& setting) = 0;

    /// The one of the plan's methods that ends soonest with these shares. It may overwrite the result.
    virtual Method quickest_method(const std::vector<double>& /*shares*/) { return Method::none; }

    /// The number of equal, indivisible parts that a share deals out, or 0 if the work is not of such parts.
    virtual std::int64_t parts() const { return 0; }

    /// Judges the result of the latest execution, which had Purpose::check.
    virtual Check verify() = 0;

    /// What every point of this size must be labelled with.
    virtual std::vector<Warning> labels() const = 0;

    /// Calibrates a machine of two devices, and predicts every share that they can run, for the plan's first
    /// method and block size.
    virtual Model model() = 0;

    /// Likewise for a later method. Absent where that differs too little to need a model of its own.
    virtual std::optional<Model> model_of(Method /*method*/) { return std::nullopt; }

    /// Asked only if the plan lists emulation.
    virtual Tradeoff measure_tradeoff(const Reporter& /*reporter*/) {
        throw Unsuitable("this workload is not emulated");
    }

    /// Plans ask these two only of a workload that takes the option `reuse`, or the goal `multiply`.
    virtual Reuse measure_reuse() { throw Unsuitable("this workload has no operand to reuse"); }
    virtual void write_result(const std::string& /*path*/) {
        throw Unsuitable("this workload writes no file");
    }
};

struct Workload {
    /// Completes a plan from its operand files. Throws InputError; reads only their headers. Null for a
    /// workload that takes no files.
    void (*resolve)(Plan& plan);
    /// Host memory for the operands and their verification.
    double (*needed_bytes)(const Plan& plan, const Shape& shape);
    std::unique_ptr<Problem> (*make_problem)(const Plan& plan, const Shape& shape, execute::Machine& machine);
};

/// Throws InputError for an unknown name.
const Workload& workload_named(const std::string& name);

} // namespace splitpoint::ops
