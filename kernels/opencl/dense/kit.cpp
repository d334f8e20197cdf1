#include "kernels/opencl/dense/kit.hpp"

namespace splitpoint::kernels::opencl::dense {

std::shared_ptr<AcceleratorDense> make_kit(Context& /*context*/) {
    return nullptr;
}

} // namespace splitpoint::kernels::opencl::dense
