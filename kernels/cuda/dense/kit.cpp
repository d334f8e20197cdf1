#include "kernels/cuda/dense/kit.hpp"

namespace splitpoint::kernels::cuda::dense {

std::shared_ptr<AcceleratorDense> make_kit(int /*device*/) {
    return nullptr;
}

} // namespace splitpoint::kernels::cuda::dense
