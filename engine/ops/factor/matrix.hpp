#pragma once

#include "engine/ops/common/host_array.hpp"
#include "engine/ops/factor/probe.hpp"

namespace splitpoint::ops::factor {

enum class Pattern {
    general,
    heavy_diagonal, ///< So that either triangle is far from singular.
    hermitian,
    definite, ///< Hermitian and positive definite.
};

/// A column-major operand: seeded random numbers or, for A, the plan's file.
struct Contents {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    Pattern pattern = Pattern::general;
    bool is_b = false;
};

/// One that is only read, in the plan's kind of memory. It takes no file.
HostArray random_matrix(const Contents& contents, const Plan& plan, execute::Machine& machine);

/// An operand whose result overwrites a copy.
class Matrix {
public:
    /// Throws InputError for a file that should be Hermitian and is not.
    Matrix(const Contents& contents, const Plan& plan, execute::Machine& machine);

    std::int64_t rows() const { return rows_; }
    std::int64_t columns() const { return columns_; }
    const HostArray& result() const { return result_; }
    kernels::HostBuffer store() const { return result_.memory().store(); }

    MatrixView original_view() const { return {precision_, original_.data(), rows_, columns_}; }
    MatrixView result_view(Elements part = Elements::all) const {
        return {precision_, result_.data(), rows_, columns_, part};
    }

    /// The first columns.
    void restore(std::int64_t count);

private:
    std::int64_t rows_;
    std::int64_t columns_;
    Precision precision_;
    execute::ThreadPool& pool_;
    execute::HostMemory original_;
    HostArray result_;
};

/// Workload's two functions, for any that is made of such matrices.
void resolve(Plan& plan);
double needed_bytes(const Plan& plan, const Shape& shape);

} // namespace splitpoint::ops::factor
