#pragma once

#include "engine/ops/factor/blocking.hpp"

/// Eigenvalues and singular values, by one library call on one device.
namespace splitpoint::ops::spectrum {

/// The routine `eigh` or `svd` of the host's matrix store. The Spectrum goes to its record store, and the
/// left singular vectors to its second store.
struct Call {
    kernels::DenseCall dense;
    std::int64_t a_stride = 0;
    std::int64_t left_stride = 0;
};

/// On the device that has all of the work. An accelerator leaves the host's matrix as it was, unless that is
/// to get eigenvectors. The CPU may read, and ignore, one column past the matrix. Throws Unsuitable.
schedule::Schedule plan_spectrum(const Call& call, bool resident, const std::vector<DeviceBudget>& devices);

} // namespace splitpoint::ops::spectrum
