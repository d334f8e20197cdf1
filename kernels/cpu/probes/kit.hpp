#pragma once

#include "kernels/api/processor.hpp"

namespace splitpoint::kernels::cpu::probes {

std::shared_ptr<ProcessorProbes> make_kit(Processor& processor);

} // namespace splitpoint::kernels::cpu::probes
