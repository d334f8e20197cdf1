#pragma once

#include "engine/ops/gemm/product.hpp"
#include "engine/ops/split/divider.hpp"

// What users would get without Splitpoint. Each is given its best case: buffers and handles are made before
// the clock starts, as they are for us.

namespace splitpoint::ops::gemm {

/// Copy both operands, multiply in one call, copy the result.
std::unique_ptr<Trial> make_plain_trial(const Divider& divider, execute::Unit& unit, const Product& product);

/// The same with the vendor's own emulation. If `resident`, the copies are not timed.
std::unique_ptr<Trial> make_vendor_emulation_trial(const Divider& divider, execute::Unit& unit,
                                                   const Product& product, bool resident);

/// The vendor's offload library, at the tile size that proves fastest.
std::unique_ptr<Trial> make_vendor_trial(const Divider& divider, execute::Unit& unit, const Product& product);

} // namespace splitpoint::ops::gemm
