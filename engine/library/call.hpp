#pragma once

#include "engine/core/protocol/board.hpp"
#include "kernels/api/gemm.hpp"
#include "kernels/api/op.hpp"

#include <limits>

/// One operation on a caller's memory, as the preloaded library, the C API and Python hand it to the engine.
/// It needs only the C library.
namespace splitpoint::offload {

/// A caller's matrix. Its stride, in elements, leads from one column to the next, or from one row to the
/// next.
struct Matrix {
    std::byte* data = nullptr;
    std::int64_t stride = 0;
    bool row_major = false;

    /// The same memory.
    constexpr Matrix transposed() const { return {data, stride, !row_major}; }
};

using kernels::Op;

/// What becomes of the other side of a result that is a triangle.
enum class Fill : std::uint8_t { kept, zeros, mirrored };

/// The eigenvalues that are wanted: those from place `first` to before `end`, counted from 0, that are also
/// above `low` and no greater than `high`.
struct Selection {
    std::int64_t first = 0;
    std::int64_t end = std::numeric_limits<std::int64_t>::max();
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
};

/// LAPACK's `ipiv`, which counts rows from 1.
struct Pivots {
    std::byte* data = nullptr;
    bool is_wide = false; ///< Its integers have 64 bits.
};

/// The `gemm` that the program would have called. Any thread may use it.
struct ProgramBlas {
    void* routine = nullptr;
    void (*adapter)(void* routine, const kernels::Gemm&, const kernels::HostOperands&) = nullptr;
};

/// A valid call with something to compute: no side of its shape is 0, nor is alpha. Each matrix has its own
/// layout, and the letters describe the matrices, however they lie.
///
/// `a` and `b` are only read. A result may lie where an operand does, as LAPACK's do, except in gemm, symm
/// and syrk. A result in brackets is left out if its data is null.
///
/// | Operation    | Shape         | Reads                         | Writes                                  |
/// |--------------|---------------|-------------------------------|-----------------------------------------|
/// | gemm         | m, n, k       | a, b, c                       | c                                       |
/// | symm         | m, n, a's     | a's triangle, b, c            | c                                       |
/// | syrk         | n, k          | a, c's triangle               | c's triangle                            |
/// | trmm, trsm   | m, n, a's     | a's triangle, b               | c                                       |
/// | getrf        | m, n          | a                             | factors, pivots                         |
/// | getrs        | n, b's width  | a and pivots from getrf, b    | c                                       |
/// | getri        | n             | a and pivots from getrf       | c                                       |
/// | gesv         | n, b's width  | a, b (the identity if null)   | (factors), (pivots), c                  |
/// | potrf        | n             | a's triangle                  | the triangle of factors                 |
/// | potrs        | n, b's width  | a from potrf, b               | c                                       |
/// | potri        | n             | a from potrf                  | c's triangle                            |
/// | posv         | n, b's width  | a's triangle, b               | (the triangle of factors), c            |
/// | geqrf        | m, n, k or 0  | a                             | factors, (values), k columns of Q in c  |
/// | orgqr        | m, n, k       | a and values from geqrf       | c                                       |
/// | eigh         | n             | a's triangle                  | values, (c: the eigenvectors)           |
/// | svd          | m, n          | a                             | values, (c: U), (factors: V')           |
///
/// The `values` of geqrf are its taus. With Fill::zeros its `factors` are R alone, with k rows, or with the
/// lesser of m and n if k is 0. The `values` of eigh and svd are real numbers.
struct Call {
    Operation operation = Operation::gemm;
    Precision precision = Precision::f64;
    Shape shape;

    Matrix a;
    Matrix b;
    Matrix c;
    Matrix factors;
    Pivots pivots;
    std::byte* values = nullptr;

    kernels::Scalar alpha = 1;
    kernels::Scalar beta = 0;
    Op op_a = Op::none; ///< Of gemm, syrk, trmm, trsm and getrs.
    Op op_b = Op::none; ///< Of gemm.
    bool upper = false;
    bool on_right = false;
    bool unit_diagonal = false;
    bool hermitian = false;  ///< hemm and herk, in place of symm and syrk.
    Fill fill = Fill::kept;  ///< Of syrk, potrf, potri, posv and geqrf.
    bool full_left = false;  ///< Of svd: U is m x m, where it would have the lesser of m and n columns.
    bool full_right = false; ///< Likewise V' is n x n.
    Selection selection;     ///< Of eigh.
    ProgramBlas blas;        ///< Of the preloaded library's gemm.

    constexpr Likeness likeness() const {
        return likeness_of(operation, shape, c.data != nullptr || factors.data != nullptr);
    }
};

/// Unless the call was offloaded, it still has to be made, and nothing that it needs has changed. After
/// Fate::device_failed, later calls would fail too.
struct Reply {
    Fate fate = Fate::offloaded;
    /// With Fate::doubtful, LAPACK's `info` if a factorization or an iteration broke down; otherwise 0.
    std::int64_t info = 0;
    std::int64_t found = 0; ///< How many eigenvalues were selected.
    double setup_s = 0;     ///< How long it took to open, calibrate and check devices.
};

/// What libsplitpoint exports for the preloaded library, under `engine_symbol`.
using EngineEntry = Reply(Board& board, const BoardRule& rule, const Call& call) noexcept;
inline constexpr const char* engine_symbol = "splitpoint_offload_3";

inline constexpr const char* forked_trouble =
    "a process that is forked after its parent has used the GPU cannot use it";

} // namespace splitpoint::offload
