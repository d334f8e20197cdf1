#pragma once

#include "kernels/api/accelerator.hpp"

namespace splitpoint::kernels::cuda::probes {

std::shared_ptr<AcceleratorProbes> make_kit(int device);

} // namespace splitpoint::kernels::cuda::probes
