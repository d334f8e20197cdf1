#include "kernels/cpu/streaming/kit.hpp"

namespace splitpoint::kernels::cpu::streaming {

std::shared_ptr<ProcessorStreaming> make_kit(Processor& /*processor*/) {
    return nullptr;
}

} // namespace splitpoint::kernels::cpu::streaming
