#pragma once

#include "engine/library/operations/workshop.hpp"
#include "engine/ops/factor/calls.hpp"

/// Each Operation, as host copies around the schedules of the workloads. All throw Refusal or Unsuitable
/// before they have changed anything.
namespace splitpoint::offload {

// In level3.cpp.
void gemm(Workshop& shop, const Call& call);
void symm(Workshop& shop, const Call& call);
void syrk(Workshop& shop, const Call& call);
void trmm(Workshop& shop, const Call& call);
void trsm(Workshop& shop, const Call& call);

// In factorizations.cpp. Without right-hand sides, the first two are getrf and potrf.
void gesv(Workshop& shop, const Call& call);
void posv(Workshop& shop, const Call& call);
void geqrf(Workshop& shop, const Call& call);
void orgqr(Workshop& shop, const Call& call);

// In solves.cpp.
void getrs(Workshop& shop, const Call& call);
void getri(Workshop& shop, const Call& call);
void potrs(Workshop& shop, const Call& call);
void potri(Workshop& shop, const Call& call);

// In spectra.cpp. The first returns how many eigenvalues were selected.
std::int64_t eigh(Workshop& shop, const Call& call);
void svd(Workshop& shop, const Call& call);

/// Solves in place with one triangle of `a` and then perhaps another. `sides` is in the workspace, and has
/// the layout of `a`.
void solve_triangles(Workshop& shop, Matrix a, std::vector<ops::factor::Triangle> triangles, Matrix sides,
                     Area area);

/// Fills the square beside the call's triangle of a finished result, as the call says.
void fill_beside(const Workshop& shop, const Call& call, Matrix result, bool hermitian);

} // namespace splitpoint::offload
