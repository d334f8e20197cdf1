#pragma once

#include "engine/library/call.hpp"
#include "engine/runtime/execute/machine.hpp"

#include <tuple>

namespace splitpoint::offload {

/// A caller's results cannot be verified, as its data may hold anything. So before an accelerator first does
/// an operation, it runs a small problem of each workload that the operation is made of. Products are the
/// Advisor's to check.
class Inspector {
public:
    /// Throws Unsuitable if the device lacks a routine or the precision, and DeviceError if it computes
    /// wrongly.
    void inspect(execute::Unit& unit, Operation operation, Precision precision);

private:
    /// By device, workload and precision: why the device cannot do it, or nothing.
    std::map<std::tuple<int, std::string, Precision>, std::string> obstacles_;
};

} // namespace splitpoint::offload
