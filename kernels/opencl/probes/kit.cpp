#include "kernels/opencl/probes/kit.hpp"

namespace splitpoint::kernels::opencl::probes {

std::shared_ptr<AcceleratorProbes> make_kit(Context& /*context*/) {
    return nullptr;
}

} // namespace splitpoint::kernels::opencl::probes
