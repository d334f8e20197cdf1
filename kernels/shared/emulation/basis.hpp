#pragma once

#include "kernels/api/precision.hpp"
#include "kernels/shared/emulation/arithmetic.hpp"

namespace splitpoint::kernels::emulation {

/// For `fewest_moduli` and up to all that the precision has.
const Basis& basis_of(Precision precision, int count);

} // namespace splitpoint::kernels::emulation
