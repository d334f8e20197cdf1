#pragma once

#include "kernels/api/dense.hpp"

namespace splitpoint::testing {

/// The memory that an operand takes: `lines` that are a stride apart. None if the call has no such operand.
struct Extent {
    std::int64_t lines = 0;
    std::int64_t length = 0;
    std::int64_t element_bytes = 0;
};

/// Of a, b and c. This and the reference are for the routines from `symmetric` on.
std::array<Extent, 3> extents_of(const kernels::DenseCall& call);

/// The serial reference: it works in c128, and rounds once.
void reference_dense(const kernels::DenseCall& call, const kernels::HostOperands& operands);

/// Its part for `eigh` and `svd`, by Jacobi's rotations.
void reference_spectrum(const kernels::DenseCall& call, const kernels::HostOperands& operands);

} // namespace splitpoint::testing
