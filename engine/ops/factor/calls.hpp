#pragma once

#include "engine/ops/factor/blocking.hpp"
#include "kernels/api/op.hpp"

namespace splitpoint::ops::factor {

using kernels::Op;
using kernels::Scalar;
using schedule::Access;

struct Multiplicand {
    Access access;
    Op op = Op::none;
};

/// What syrk and herk take beside their sizes.
struct RankUpdate {
    bool upper = false;
    bool transposed = false; ///< A is stored as k x n.
    bool hermitian = false;
    Scalar alpha = 1;
    Scalar beta = 0;
};

/// What trsm takes beside its sizes.
struct Triangle {
    kernels::Form form;
    Op op = Op::none;
    Scalar alpha = 1;
};

/// Adds column-major calls of BLAS and LAPACK to a graph, as tasks of one lane of a device.
class Calls {
public:
    struct Sizes {
        std::int64_t m = 0;
        std::int64_t n = 0;
        std::int64_t k = 0;
    };

    Calls(schedule::Graph& graph, kernels::Precision precision, const std::vector<DeviceBudget>& devices,
          int device, bool urgent = false)
        : graph_(graph), precision_(precision), device_(device), is_processor_(devices[device].is_processor),
          urgent_(urgent) {}

    int device() const { return device_; }
    bool is_processor() const { return is_processor_; }

    /// In this precision, whatever the call's.
    void add(kernels::DenseCall call, const Access& a, const Access& b, const Access& c) const;

    /// C = alpha op(A) op(B) + beta C. It adds nothing for an empty C.
    void multiply(Sizes sizes, Scalar alpha, const Multiplicand& a, const Multiplicand& b, Scalar beta,
                  const Access& c) const;

    /// Of a C of m x n.
    void solve(const Triangle& triangle, Sizes sizes, const Access& a, const Access& c) const;

    /// Updates the first n columns of a lower triangle of order m, or the first n rows of an upper one, with
    /// k terms. `as_rectangle` makes it one ordinary product, which also writes across the diagonal.
    void update(const RankUpdate& update, Sizes sizes, const Access& a, const Access& c,
                bool as_rectangle = false) const;

private:
    schedule::Graph& graph_;
    kernels::Precision precision_;
    int device_;
    bool is_processor_;
    bool urgent_;
};

} // namespace splitpoint::ops::factor
