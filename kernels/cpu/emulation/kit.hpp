#pragma once

#include "kernels/api/emulation.hpp"

#include <memory>

namespace splitpoint::kernels::cpu::emulation {

std::shared_ptr<ProcessorEmulation> make_kit();

} // namespace splitpoint::kernels::cpu::emulation
