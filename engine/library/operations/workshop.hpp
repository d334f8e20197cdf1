#pragma once

#include "engine/library/operations/copier.hpp"
#include "engine/library/operations/workspace.hpp"
#include "engine/ops/factor/trial.hpp"

namespace splitpoint::offload {

/// What one call has to work with. An operation copies what it would overwrite into the workspace, lets the
/// devices compute there, and writes to the caller's memory only when nothing can fail any more.
class Workshop {
public:
    /// Has the devices compute a row-major product.
    using Multiply = std::function<void(const kernels::Gemm&, const kernels::HostOperands&)>;

    Workshop(execute::Machine& machine, Workspace& workspace, Precision type, std::vector<double> shares,
             std::span<double> flops_done, Multiply multiplier)
        : precision(type), copier(machine.helpers(), type), multiply(std::move(multiplier)),
          machine_(machine), workspace_(workspace), shares_(std::move(shares)), flops_done_(flops_done) {}

    /// Otherwise the CPU works alone, and has no fallback to leave anything to.
    bool uses_accelerators() const;

    /// A matrix in the workspace.
    Matrix take(std::int64_t rows, std::int64_t columns, bool row_major = false);
    Matrix copy_of(Matrix matrix, Area area, bool row_major = false);

    /// The lower triangle of the call's Hermitian A, whichever it has stored.
    Matrix lower_triangle_of(const Call& call);

    kernels::HostBuffer store(Matrix matrix, std::int64_t rows, std::int64_t columns) const;

    /// The block size for a matrix of this shape. The CPU alone takes it in one piece.
    std::int64_t block_for(std::int64_t rows, std::int64_t columns) const;

    /// Work that is too small to be divided goes to the largest share. Throws Unsuitable.
    void run(const ops::factor::Draft& draft, const execute::HostStores& stores);

    /// Throws Refusal for a matrix that only LAPACK's own precautions get right: one that is not finite, or
    /// so large or small that its squares might not be. Only for an iteration does that hold on the CPU too,
    /// and only the first.
    void require_ordinary(Matrix matrix, Area area, bool iterates = false) const;

    /// For a result that was computed with zeros in place of a triangle, which spread NaN and infinity
    /// further than the caller's library does. Throws Refusal, unless the CPU works alone.
    void require_finite(Matrix result, Area area) const;

    /// Of the precision.
    double epsilon() const;

    const Precision precision;
    const Copier copier;
    const Multiply multiply;

private:
    execute::Machine& machine_;
    Workspace& workspace_;
    std::vector<double> shares_;
    std::span<double> flops_done_; ///< Of each device.
};

} // namespace splitpoint::offload
