#pragma once

#include "engine/ops/factor/blocking.hpp"

namespace splitpoint::ops::factor {

/// What each panel leaves in the record store. QR's records are its taus, which so lie as LAPACK's do.
struct Records {
    std::int64_t stride = 0;
    std::int64_t element_bytes = 0;
    bool has_status = false;

    static Records of(Factorization factorization, kernels::Precision precision, const Blocking& blocking);

    std::int64_t length(const Blocking& blocking, int panel) const {
        return has_status ? blocking.width(panel) + 1 : blocking.depth(panel);
    }
    std::int64_t bytes(const Blocking& blocking) const { return blocking.panels() * stride * element_bytes; }
};

/// LAPACK's `info`, from the records of Cholesky or LU: the first column that failed, from 1, or else 0.
/// Negative, and naming its first column, if a panel's record was never written.
std::int64_t lapack_info(const Blocking& blocking, const std::int32_t* records);

/// LAPACK's `ipiv`, from the records of LU.
std::vector<std::int64_t> lapack_pivots(const Blocking& blocking, const std::int32_t* records);

} // namespace splitpoint::ops::factor
