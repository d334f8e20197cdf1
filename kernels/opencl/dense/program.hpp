#pragma once

#include "kernels/opencl/program.hpp"

namespace splitpoint::kernels::opencl::dense {

/// The kernels of this folder and of kernels/shared/dense.
Program compile_kernels(const Context& context, Precision precision);

} // namespace splitpoint::kernels::opencl::dense
