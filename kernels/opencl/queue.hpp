#pragma once

#include "kernels/opencl/memory.hpp"

namespace splitpoint::kernels::opencl {

std::unique_ptr<Queue> make_command_queue(const Context& context);
std::unique_ptr<Event> make_marker();

/// Of a queue that make_command_queue made. Whoever enqueues on it must flush it.
cl_command_queue handle_of(Queue& queue);

} // namespace splitpoint::kernels::opencl
