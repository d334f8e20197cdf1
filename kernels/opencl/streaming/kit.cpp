#include "kernels/opencl/streaming/kit.hpp"

namespace splitpoint::kernels::opencl::streaming {

std::shared_ptr<AcceleratorStreaming> make_kit(Context& /*context*/) {
    return nullptr;
}

} // namespace splitpoint::kernels::opencl::streaming
