#include "kernels/cuda/streaming/kit.hpp"

namespace splitpoint::kernels::cuda::streaming {

std::shared_ptr<AcceleratorStreaming> make_kit(int /*device*/) {
    return nullptr;
}

} // namespace splitpoint::kernels::cuda::streaming
