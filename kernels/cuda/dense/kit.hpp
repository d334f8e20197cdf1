#pragma once

#include "kernels/api/accelerator.hpp"

namespace splitpoint::kernels::cuda::dense {

std::shared_ptr<AcceleratorDense> make_kit(int device);

} // namespace splitpoint::kernels::cuda::dense
