#include "kernels/opencl/dense/program.hpp"

#include "kernels/opencl/devices.hpp"
#include "kernels/shared/dense/walk.h"

#include <fmt/core.h>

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

} // namespace

Program compile_kernels(const Context& context, Precision precision) {
    const bool is_double = real_precision(precision) == Precision::f64;
    const std::string types = fmt::format("{0}typedef {1} Real;\ntypedef {1}{2} Element;\n#define PARTS {3}",
                                          is_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                                          is_double ? "double" : "float", is_complex(precision) ? "2" : "",
                                          element_parts(precision));
    // A CPU runs a group on one core, so small groups keep more of its cores busy.
    return {context, types + dialect + kernel_text, "", {is_cpu(context.device) ? 64 : 256, walk_tile}};
}

} // namespace splitpoint::kernels::opencl::dense
