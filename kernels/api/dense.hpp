#pragma once

#include "kernels/api/queue.hpp"

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace splitpoint::kernels {

/// The steps of contractions, solves and factorizations, in f64, f32, c128 and c64. Each writes the operand
/// `c`. A prime is the conjugate transpose.
///
/// Products are row-major, like Gemm. The routines from `symmetric` on are those of BLAS and LAPACK, and so
/// column-major: `c` has m rows and n columns, and a stride leads from one column to the next. One that works
/// on a triangle neither reads nor writes the other.
///
/// The record of `cholesky` and `lu` holds 32-bit integers: room for n pivots, which count the rows of `c`
/// from 1, and then the first column that failed, from 1, or else 0.
enum class Routine {
    multiply,  ///< A batch of products.
    permute,   ///< Copies `a` to `c` along the axes.
    symmetric, ///< syrk or herk: a triangle of C = alpha op(A) op(A)ᵀ + beta C, where op(A) is n x k.
    solve,     ///< trsm: C = alpha op(A)⁻¹ C, or alpha C op(A)⁻¹, for a triangle of `a`.
    cholesky,  ///< potrf: C = L L' or U' U, with the record `b`.
    lu,        ///< getrf: P C = L U, with the record `b`.
    swap_rows, ///< Applies the first k pivots of the record `a`, and ignores any that are out of range.
    qr,        ///< geqrf: C = Q R, where Q is a product of reflectors I - tau v v'. Their taus go to `b`.
    /// Of n reflectors from `qr`, with the top n rows of their vectors in `a` and their taus in `b`. `c` gets
    /// two squares side by side: those rows in full, and a diagonal D. For the upper triangle S of D + V' V,
    /// the product of the reflectors is I - V S⁻¹ V'.
    reflectors,
    eigh, ///< syevd or heevd of a triangle. `b` gets a Spectrum, and `c` the eigenvectors unless k is 0.
    /// gesdd, with m >= n. It destroys `c`. `b` gets a Spectrum, and `a` gets k left singular vectors: none,
    /// n or m.
    svd,
};

/// What BLAS's letters say beside a transposition, for the routines that read them.
struct Form {
    bool upper = false;
    bool on_right = false;      ///< Of `solve`.
    bool unit_diagonal = false; ///< Of `solve`.
    bool hermitian = false;     ///< Of `symmetric`: op(A)' in place of op(A)ᵀ, with a real alpha and beta.
};

/// The record of `eigh` and `svd`, in elements of the matrix. It starts with the n values as real numbers:
/// eigenvalues rising, singular values falling.
struct Spectrum {
    /// The status of an `svd` whose method cannot be accurate for so nearly singular a matrix.
    static constexpr std::int32_t too_singular = 0x7F7F7F7F;

    std::int64_t n = 0;

    /// A 32-bit integer, which is 0 if the iteration converged.
    std::int64_t status_at() const { return n; }
    /// V' as a square of stride n, after an `svd` with vectors.
    std::int64_t right_vectors_at() const { return n + 1; }
    std::int64_t elements(bool with_right_vectors) const { return n + 1 + (with_right_vectors ? n * n : 0); }
};

/// One index of a tensor, with its stride in the source and in the destination.
struct Axis {
    std::int64_t extent = 1;
    std::int64_t from = 0;
    std::int64_t to = 0;
};

inline constexpr int most_axes = 8;

/// The same walk in the fewest axes, but at least one. The first is the fastest in the destination. If
/// another is faster in the source, that comes second.
std::vector<Axis> simplified(std::vector<Axis> axes);

struct DenseCall {
    Routine routine = Routine::multiply;
    Gemm sizes; ///< A routine reads those of its members that its formula names.
    std::int64_t batch = 1;
    std::array<std::int64_t, 3> batch_strides{}; ///< Of a, b and c.
    std::vector<Axis> axes;
    Form form;

    /// Whether `b` is a record that it writes, as factorizations do.
    bool writes_record() const;

    /// The real operations, as rates count them.
    double flops() const;

    /// The operands of one product of the batch.
    DeviceOperands member(DeviceOperands operands, std::int64_t index) const;
};

/// Host memory as an operand of ProcessorDense. It owns nothing.
class HostBuffer : public Buffer {
public:
    HostBuffer(std::byte* data = nullptr, std::int64_t bytes = 0) : data_(data), bytes_(bytes) {}

    std::int64_t bytes() const override { return bytes_; }
    std::byte* data() const { return data_; }

private:
    std::byte* data_;
    std::int64_t bytes_;
};

class ProcessorDense {
public:
    virtual ~ProcessorDense() = default;

    /// On HostBuffers, with the processor's threads; `permute` uses one. While the processor has one thread,
    /// several callers may multiply or permute at once.
    virtual void run(const DenseCall& call, const DeviceOperands& operands) = 0;
};

/// One thread uses it at a time. Every member throws DeviceError on failure.
class AcceleratorDense {
public:
    virtual ~AcceleratorDense() = default;

    /// Why this device lacks the routine, in a user's words. Empty if it has it.
    virtual std::string obstacle(Routine /*routine*/) { return {}; }

    /// A compute queue whose commands overtake those of other queues, where the device allows it.
    virtual std::unique_ptr<Queue> make_urgent_queue() = 0;

    /// What the call needs in `operands.scratch`. Only offsets and strides of `operands` are read.
    virtual std::int64_t scratch_bytes(const DenseCall& call, const DeviceOperands& operands) = 0;

    /// On a compute queue of this device. All factorizations that may overlap go to the same queue.
    virtual void enqueue(Queue& queue, const DenseCall& call, const DeviceOperands& operands) = 0;
};

} // namespace splitpoint::kernels
