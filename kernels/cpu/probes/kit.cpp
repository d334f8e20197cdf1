#include "kernels/cpu/probes/kit.hpp"

namespace splitpoint::kernels::cpu::probes {

std::shared_ptr<ProcessorProbes> make_kit(Processor& /*processor*/) {
    return nullptr;
}

} // namespace splitpoint::kernels::cpu::probes
