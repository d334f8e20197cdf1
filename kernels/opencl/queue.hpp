#pragma once

#include "kernels/opencl/memory.hpp"

namespace splitpoint::kernels::opencl {

std::unique_ptr<Queue> make_command_queue(const Context& context);
std::unique_ptr<Event> make_marker();

} // namespace splitpoint::kernels::opencl
