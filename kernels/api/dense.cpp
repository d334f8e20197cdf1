#include "kernels/api/dense.hpp"

#include <algorithm>

namespace splitpoint::kernels {
namespace {

/// Leading terms, for real numbers. The iterations of `eigh` and `svd` depend on the matrix, so theirs are
/// customary counts.
double real_flops(const DenseCall& call) {
    const auto m = static_cast<double>(call.sizes.m);
    const auto n = static_cast<double>(call.sizes.n);
    const auto k = static_cast<double>(call.sizes.k);
    const double least = std::min(m, n);
    const double elimination = (std::max(m, n) - least / 3) * least * least;
    switch (call.routine) {
    case Routine::multiply:
        return 2 * m * n * k * static_cast<double>(call.batch);
    case Routine::symmetric:
        return n * n * k;
    case Routine::solve:
        return m * n * (call.form.on_right ? n : m);
    case Routine::cholesky:
        return n * n * n / 3;
    case Routine::lu:
        return elimination;
    case Routine::qr:
        return 2 * elimination;
    case Routine::eigh:
        return (4 * n / 3 + 2 * k) * n * n;
    case Routine::svd:
        return 4 * elimination + (k > 0 ? 2 * n * (2 * m - n) * k + 2 * n * n * n : 0);
    case Routine::permute:
    case Routine::swap_rows:
    case Routine::reflectors:
        break;
    }
    return 0;
}

} // namespace

std::vector<Axis> simplified(std::vector<Axis> axes) {
    std::erase_if(axes, [](const Axis& axis) { return axis.extent == 1; });
    if (axes.empty()) {
        return {{1, 1, 1}};
    }
    std::ranges::sort(axes, {}, &Axis::to);
    std::vector<Axis> merged;
    for (const Axis& axis : axes) {
        if (!merged.empty() && axis.from == merged.back().from * merged.back().extent &&
            axis.to == merged.back().to * merged.back().extent) {
            merged.back().extent *= axis.extent;
        } else {
            merged.push_back(axis);
        }
    }
    if (const auto fastest = std::ranges::min_element(merged, {}, &Axis::from); fastest != merged.begin()) {
        std::rotate(merged.begin() + 1, fastest, fastest + 1);
    }
    return merged;
}

bool DenseCall::writes_record() const {
    return routine == Routine::cholesky || routine == Routine::lu || routine == Routine::qr ||
           routine == Routine::eigh || routine == Routine::svd;
}

double DenseCall::flops() const {
    return real_flops(*this) * multiply_add_flops(sizes.precision) / 2;
}

DeviceOperands DenseCall::member(DeviceOperands operands, std::int64_t index) const {
    operands.a.offset += index * batch_strides[0];
    operands.b.offset += index * batch_strides[1];
    operands.c.offset += index * batch_strides[2];
    return operands;
}

} // namespace splitpoint::kernels
