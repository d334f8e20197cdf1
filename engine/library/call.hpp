#pragma once

#include "engine/core/protocol/board.hpp"
#include "kernels/api/gemm.hpp"

namespace splitpoint::offload {

/// The BLAS that the program would have called. Any thread may use it.
struct ProgramBlas {
    void* routine = nullptr;
    void (*adapter)(void* routine, const kernels::Gemm&, const kernels::HostOperands&) = nullptr;
};

/// A valid product with something to multiply: no dimension is zero, nor is alpha.
struct Call {
    kernels::Gemm product;
    kernels::HostOperands host;
    ProgramBlas blas;

    Shape shape() const { return {product.m, product.n, product.k}; }
};

/// Unless it is `done`, the call still has to be made, and C holds all that it needs.
enum class Outcome {
    done,
    declined, ///< This call only.
    broken,   ///< Later calls too.
};

/// What `splitpoint-offload.so` exports under `engine_symbol`. One thread calls it at a time. It adds to
/// `setup_s` how long it opened and calibrated devices.
using EngineEntry = Outcome(Board& board, const BoardRule& rule, const Call& call, double& setup_s) noexcept;
inline constexpr const char* engine_symbol = "splitpoint_offload_2";

} // namespace splitpoint::offload
