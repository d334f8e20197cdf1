#pragma once

#include "kernels/api/dense.hpp"

namespace splitpoint::kernels::cpu::dense {

/// The routines that are one call of LAPACK. It keeps their working memory, so that a repeated call
/// allocates none.
class Lapack {
public:
    void run(const DenseCall& call, const DeviceOperands& operands);

private:
    template <class T>
    struct Subject;

    template <class T>
    void run_in(const DenseCall& call, const DeviceOperands& operands);
    template <class T>
    void factor_qr(const DenseCall& call, const DeviceOperands& operands);
    template <class T>
    void diagonalise(const DenseCall& call, const DeviceOperands& operands);
    template <class T>
    void decompose(const DenseCall& call, const DeviceOperands& operands);

    /// Calls `routine(work, length)` to ask for the length, and again with that much.
    template <class T>
    void with_work(auto routine);

    std::vector<double> work_;
    std::vector<double> real_work_;
    std::vector<std::int32_t> integer_work_;
};

} // namespace splitpoint::kernels::cpu::dense
