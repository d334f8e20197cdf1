#include "kernels/opencl/dense/program.hpp"

#include "kernels/opencl/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace splitpoint::kernels::opencl::dense {
namespace {

constexpr const char* dialect = R"(
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define GLOBAL __global
#define LOCAL __local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define THREAD (unsigned)get_local_id(0)
#define GROUP (unsigned)get_group_id(0)
)";

constexpr const char* kernel_text =
#include "dense_kernels.inc"
    ;

int group_size_for(cl_device_id device) {
    // A CPU runs a group on one core, so small groups keep more of its cores busy.
    const std::size_t wanted = is_cpu(device) ? 64 : 256;
    const auto most = property<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    return static_cast<int>(std::clamp<std::size_t>(std::bit_floor(most), 32, wanted));
}

} // namespace

DenseProgram::DenseProgram(const Context& context, Precision precision)
    : group_size_(group_size_for(context.device)) {
    const char* const real = precision == Precision::f64
                                 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\ntypedef double Real;"
                                 : "typedef float Real;";
    program_ = context.compile(
        fmt::format("{}\n#define GROUP_SIZE {}{}{}", real, group_size_, dialect, kernel_text));
}

cl_kernel DenseProgram::kernel_named(const char* name) {
    auto& kernel = kernels_[name];
    if (!kernel) {
        kernel.reset(checked("clCreateKernel", clCreateKernel, program_.get(), name));
    }
    return kernel.get();
}

} // namespace splitpoint::kernels::opencl::dense
