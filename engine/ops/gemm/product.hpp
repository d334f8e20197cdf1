#pragma once

#include "engine/ops/gemm/planner/planner.hpp"
#include "engine/runtime/execute/parts.hpp"

namespace splitpoint::ops::gemm {

/// A call on matrices in host memory.
struct Product {
    Gemm call;
    kernels::HostOperands host;
    std::optional<Emulation> emulation; ///< Absent for native arithmetic.

    Rect result() const { return result_of(call); }

    /// Each from the first element of its operand to the end of the last.
    execute::HostStores stores() const;
    Placement placement(const execute::Unit& unit) const;
};

/// How an accelerator is to compute its piece.
struct Assignment {
    Route route = Route::pinned;
    Recipe recipe;
    int stagers = 0;
    double predicted_s = 0;
};

/// The device memory that `recipe` needs on this accelerator.
schedule::Footprint footprint_of(execute::Unit& unit, const Gemm& call, const Rect& outer,
                                 const Recipe& recipe);

std::unique_ptr<execute::Part> accelerator_part(execute::Unit& unit, const Product& product,
                                                const Assignment& assignment, const Region& region);

/// Runs any schedule on the product's matrices.
std::unique_ptr<execute::Part> accelerator_part(execute::Unit& unit, const Product& product,
                                                const Assignment& assignment, schedule::Schedule schedule);

/// Only moves each of `operands` once, with nothing to wait for: A and B up, C down.
std::unique_ptr<execute::Part> copying_part(execute::Unit& unit, const Product& product,
                                            const Assignment& transfer, std::span<const Operand> operands);

std::unique_ptr<execute::Part> processor_part(execute::Unit& unit, const Product& product, int threads,
                                              const Region& region);

} // namespace splitpoint::ops::gemm
