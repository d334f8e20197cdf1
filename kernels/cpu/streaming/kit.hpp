#pragma once

#include "kernels/api/processor.hpp"

namespace splitpoint::kernels::cpu::streaming {

std::shared_ptr<ProcessorStreaming> make_kit(Processor& processor);

} // namespace splitpoint::kernels::cpu::streaming
