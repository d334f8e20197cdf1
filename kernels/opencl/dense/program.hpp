#pragma once

#include "kernels/opencl/memory.hpp"

namespace splitpoint::kernels::opencl::dense {

/// The kernels of algebra.cl and moves.cl, compiled for one device and precision.
class DenseProgram {
public:
    DenseProgram(const Context& context, Precision precision);

    int group_size() const { return group_size_; }

    /// The arguments must have exactly the sizes of the kernel's parameters.
    template <class... Arguments>
    void launch(cl_command_queue queue, const char* name, std::int64_t groups,
                const Arguments&... arguments) {
        cl_kernel kernel = kernel_named(name);
        cl_uint index = 0;
        // NOLINTNEXTLINE(bugprone-sizeof-expression): some arguments are handles.
        (check(clSetKernelArg(kernel, index++, sizeof(Arguments), &arguments), name), ...);
        const std::size_t local = group_size_;
        const std::size_t global = groups * local;
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr), name);
    }

private:
    cl_kernel kernel_named(const char* name);

    int group_size_;
    ProgramHandle program_;
    std::map<std::string_view, Handle<cl_kernel, clReleaseKernel>> kernels_;
};

} // namespace splitpoint::kernels::opencl::dense
