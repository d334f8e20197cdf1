#pragma once

#include <compare>
#include <cstdint>

namespace splitpoint {

/// The result is m x n, and k is the inner dimension.
struct Shape {
    std::int64_t m = 0;
    std::int64_t n = 0;
    std::int64_t k = 0;

    bool operator==(const Shape&) const = default;
    std::strong_ordering
    operator<=>(const Shape&) const = default; // NOLINT(modernize-use-nullptr): no pointer
};

constexpr double gemm_flops(const Shape& shape) {
    return 2.0 * static_cast<double>(shape.m) * static_cast<double>(shape.n) * static_cast<double>(shape.k);
}

} // namespace splitpoint
