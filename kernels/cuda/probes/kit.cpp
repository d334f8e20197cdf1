#include "kernels/cuda/probes/kit.hpp"

namespace splitpoint::kernels::cuda::probes {

std::shared_ptr<AcceleratorProbes> make_kit(int /*device*/) {
    return nullptr;
}

} // namespace splitpoint::kernels::cuda::probes
