#pragma once

#include <CL/cl.h>

#include <memory>
#include <string_view>
#include <type_traits>

namespace splitpoint::kernels::opencl {

/// Throws DeviceError unless `status`, of OpenCL or CLBlast, is success.
void check(cl_int status, std::string_view call);

template <auto release>
struct Releaser {
    void operator()(auto* object) const { release(object); }
};

template <class Object, auto release>
using Handle = std::unique_ptr<std::remove_pointer_t<Object>, Releaser<release>>;

using ContextHandle = Handle<cl_context, clReleaseContext>;
using QueueHandle = Handle<cl_command_queue, clReleaseCommandQueue>;
using MemoryHandle = Handle<cl_mem, clReleaseMemObject>;
using EventHandle = Handle<cl_event, clReleaseEvent>;

/// Calls an OpenCL function that returns its result, and takes a place for its status last.
auto checked(std::string_view name, auto function, auto... arguments) {
    cl_int status = CL_SUCCESS;
    auto result = function(arguments..., &status);
    check(status, name);
    return result;
}

} // namespace splitpoint::kernels::opencl
