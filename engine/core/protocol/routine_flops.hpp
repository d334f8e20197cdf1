#pragma once

#include "engine/core/types/shape.hpp"

#include <algorithm>

/// The leading terms of the real routines' operation counts. An eigenproblem or a singular value
/// decomposition iterates, so only its reduction to condensed form is counted.
namespace splitpoint::offload::flops {

/// A call's shape. Those that it lacks are 0.
struct Sides {
    double m = 0;
    double n = 0;
    double k = 0;
};

constexpr double product(Sides s) {
    return 2 * s.m * s.n * s.k;
}

constexpr double half_product(Sides s) {
    return s.m * s.n * s.k;
}

/// A triangle of order m, with n vectors.
constexpr double triangle(Sides s) {
    return s.m * s.m * s.n;
}

/// So many thirds of the cube of the order.
template <int count>
constexpr double thirds(Sides s) {
    return count * s.m * s.m * s.m / 3;
}

/// A factorization of so many thirds, then two triangles.
template <int count>
constexpr double solving(Sides s) {
    return thirds<count>(s) + 2 * triangle(s);
}

/// So many times the LU factorization of a rectangle.
template <int times>
constexpr double factoring(Sides s) {
    const double shorter = std::min(s.m, s.n);
    return times * shorter * shorter * (std::max(s.m, s.n) - shorter / 3);
}

/// The same, and k right-hand sides.
template <int times>
constexpr double fitting(Sides s) {
    return factoring<times>(s) + 2 * product(s);
}

/// The m x n matrix of k reflectors.
constexpr double generating(Sides s) {
    return 2 * product(s) - 2 * (s.m + s.n) * s.k * s.k + 4 * s.k * s.k * s.k / 3;
}

/// k reflectors, applied to an m x n matrix.
constexpr double reflecting(Sides s) {
    return 2 * product(s) - 2 * std::min(s.m, s.n) * s.k * s.k;
}

/// A condition number, from a few solves with one vector.
constexpr double estimating(Sides s) {
    return 8 * s.m * s.m;
}

constexpr double sylvester(Sides s) {
    return s.m * s.n * (s.m + s.n);
}

} // namespace splitpoint::offload::flops
