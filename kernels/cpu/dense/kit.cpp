#include "kernels/cpu/dense/kit.hpp"

namespace splitpoint::kernels::cpu::dense {

std::shared_ptr<ProcessorDense> make_kit(Processor& /*processor*/) {
    return nullptr;
}

} // namespace splitpoint::kernels::cpu::dense
