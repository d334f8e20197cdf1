#pragma once

#include "kernels/api/accelerator.hpp"

namespace splitpoint::kernels::cuda {

std::unique_ptr<Queue> create_queue(int device, QueueUse use);
std::unique_ptr<Event> create_event(int device, bool timed);

} // namespace splitpoint::kernels::cuda
