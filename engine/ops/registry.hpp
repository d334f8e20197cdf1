#pragma once

#include "engine/ops/workload.hpp"

/// Each in the folder of its name.
namespace splitpoint::ops {

Workload gemv_workload();
Workload add_workload();
Workload small_matvec_workload();
Workload small_chain_workload();
Workload contraction_workload();
Workload cholesky_workload();
Workload lu_workload();
Workload qr_workload();
Workload solve_workload();
Workload syrk_workload();
Workload trsm_workload();

/// Both in `spectrum`.
Workload eigh_workload();
Workload svd_workload();

} // namespace splitpoint::ops
