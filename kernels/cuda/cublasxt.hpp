#pragma once

#include "kernels/api/accelerator.hpp"

namespace splitpoint::kernels::cuda {

std::unique_ptr<VendorOffload> create_cublasxt(int device);

} // namespace splitpoint::kernels::cuda
