#pragma once

#include "kernels/api/scalar.hpp"
#include "kernels/shared/emulation/arithmetic.hpp"

// What a device's kernels are given. Every pointer is into that device's memory.
namespace splitpoint::kernels::emulation {

struct Panel {
    int parts; ///< 2 for complex elements.
    bool of_a;
    bool conjugated;
    std::int64_t lines;
    std::int64_t depth;
    const double* elements;
    std::int64_t line_stride; ///< In elements. One of the two strides is 1.
    std::int64_t depth_stride;

    Line* survey;
    std::int8_t* planes; ///< Those of one modulus follow each other. Lines end in zeros, up to `pitch`.
    std::int8_t* outline;
    std::int64_t pitch;
    std::int64_t plane_bytes;

    SPLITPOINT_ANYWHERE const double* at(std::int64_t line, std::int64_t position) const {
        return elements + (line * line_stride + position * depth_stride) * parts;
    }
};

/// A batch of int8 products A B', in 32 bits. All matrices are row-major, and follow each other.
struct Products {
    int count;
    std::int64_t rows; ///< Both are multiples of `tile_multiple`.
    std::int64_t columns;
    std::int64_t depth; ///< A multiple of 128, and the distance between rows of `a` and of `b`.
    const std::int8_t* a;
    std::int64_t a_plane_bytes;
    const std::int8_t* b;
    std::int64_t b_plane_bytes;
    std::int32_t* c; ///< Without gaps.

    /// For a device that keeps planes and products in an order of its own: the lines of their panels at which
    /// `a` and `b` start, and the moduli in host memory. Outlines have none.
    std::int64_t a_first;
    std::int64_t b_first;
    const Basis* basis;

    SPLITPOINT_ANYWHERE const std::int32_t* at(int plane, std::int64_t row, std::int64_t column) const {
        return c + (plane * rows + row) * columns + column;
    }
};

struct Tile {
    int parts;
    std::int64_t rows;
    std::int64_t columns;
    const Line* of_rows;
    const Line* of_columns;
    Products products;
    Scalar alpha;
    Scalar beta;
    double* c;
    std::int64_t stride; ///< In elements.

    /// No more than an element's cosine, where `products` are those of the outlines. Zeros are always exact.
    SPLITPOINT_ANYWHERE float cosine_at(std::int64_t row, std::int64_t column) const {
        const float weight = of_rows[row].outline_weight * of_columns[column].outline_weight;
        return weight == 0 ? 1 : weight * static_cast<float>(*products.at(0, row, column));
    }

    /// C = alpha `sum` + beta C, at one element.
    template <int part_count>
    SPLITPOINT_ANYWHERE void store(std::int64_t row, std::int64_t column, const double* sum) const {
        double* const to = c + (row * stride + column) * part_count;
        const bool adds = beta.real != 0 || beta.imaginary != 0;
        if constexpr (part_count == 1) {
            to[0] = adds ? alpha.real * sum[0] + beta.real * to[0] : alpha.real * sum[0];
        } else {
            double real = alpha.real * sum[0] - alpha.imaginary * sum[1];
            double imaginary = alpha.real * sum[1] + alpha.imaginary * sum[0];
            if (beta.imaginary != 0) {
                real -= beta.imaginary * to[1];
                imaginary += beta.imaginary * to[0];
            }
            to[0] = adds ? real + beta.real * to[0] : real;
            to[1] = adds ? imaginary + beta.real * to[1] : imaginary;
        }
    }
};

} // namespace splitpoint::kernels::emulation
