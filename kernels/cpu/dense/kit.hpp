#pragma once

#include "kernels/api/processor.hpp"

namespace splitpoint::kernels::cpu::dense {

std::shared_ptr<ProcessorDense> make_kit(Processor& processor);

} // namespace splitpoint::kernels::cpu::dense
