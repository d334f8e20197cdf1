#pragma once

#include "kernels/api/dense.hpp"
#include "kernels/opencl/program.hpp"

namespace splitpoint::kernels::opencl::dense {

/// Turns one call into launches of our own kernels, which `program` has in its precision.
void launch_call(Program& program, cl_command_queue queue, const DenseCall& call,
                 const DeviceOperands& operands);

} // namespace splitpoint::kernels::opencl::dense
