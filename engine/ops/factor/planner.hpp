#pragma once

#include "engine/ops/factor/blocking.hpp"

namespace splitpoint::ops::factor {

enum class Panels { on_owner, on_processor, on_accelerator };

/// potrf, getrf or geqrf of the host's matrix store, which leave Records in its record store. With right-hand
/// sides in its second store, posv or gesv.
struct Factoring {
    Factorization factorization = Factorization::lu;
    kernels::Precision precision = kernels::Precision::f64;
    Blocking blocking; ///< Along the diagonal. Square, for Cholesky and for a solve.
    std::int64_t host_stride = 0;
    bool upper = false; ///< Cholesky's triangle.
    /// Otherwise Cholesky may write across the diagonal, within its tiles, which lets an accelerator use
    /// ordinary products alone.
    bool spares_other_triangle = false;
    std::int64_t right_sides = 0;
    std::int64_t right_sides_stride = 0;

    Panels panels = Panels::on_owner;
    /// An accelerator starts on two columns, and takes in this many more at each step while the rest upload.
    int arrivals = 1;
    bool resident = false;
};

/// A right-looking factorization that looks one panel ahead. Columns that do not fit in a device's memory
/// together are factored in passes, each of which first applies the panels of the passes before it. Unlike
/// LAPACK it goes on after a breakdown, and then overwrites the right-hand sides too. Throws Unsuitable.
schedule::Schedule plan_factorization(const Factoring& factoring, const std::vector<DeviceBudget>& devices);

} // namespace splitpoint::ops::factor
