#include "engine/workloads/small_chain/reference.hpp"

#include <cmath>
#include <numeric>

namespace splitpoint::workloads::small_chain {
namespace {

/// `left` is square, and `right` has as many rows.
Numbers product_of(const Numbers& left, const Numbers& right, std::size_t order) {
    const std::size_t columns = right.size() / order;
    Numbers product(right.size());
    for (std::size_t row = 0; row < order; ++row) {
        for (std::size_t column = 0; column < columns; ++column) {
            long double sum = 0;
            for (std::size_t inner = 0; inner < order; ++inner) {
                sum += left[row * order + inner] * right[inner * columns + column];
            }
            product[row * columns + column] = sum;
        }
    }
    return product;
}

} // namespace

Numbers random_orthogonal(const RandomSequence& random, std::int64_t index, std::int64_t order) {
    Numbers matrix(order * order);
    for (std::int64_t at = 0; at < order * order; ++at) {
        matrix[at] = random[index * order * order + at];
    }
    // Gram-Schmidt. Its second pass removes what rounding left of the earlier rows.
    for (auto row = matrix.begin(); row != matrix.end(); row += order) {
        for (int pass = 0; pass < 2; ++pass) {
            for (auto earlier = matrix.begin(); earlier != row; earlier += order) {
                const long double overlap = std::inner_product(row, row + order, earlier, 0.0L);
                std::transform(row, row + order, earlier, row,
                               [&](long double own, long double other) { return own - overlap * other; });
            }
        }
        const long double length = std::sqrt(std::inner_product(row, row + order, row, 0.0L));
        std::transform(row, row + order, row, [&](long double value) { return value / length; });
    }
    return matrix;
}

ChainEnd follow_chain(Numbers matrix, const Numbers& start, std::int64_t steps) {
    const std::size_t order = start.size();
    Numbers power;
    for (std::int64_t bits = steps; bits > 0; bits /= 2) {
        if (bits % 2 == 1) {
            power = power.empty() ? matrix : product_of(matrix, power, order);
        }
        if (bits > 1) {
            matrix = product_of(matrix, matrix, order);
        }
    }
    return {product_of(power, start, order), length_of(power) * length_of(start) / std::sqrt(1.0L * order)};
}

long double length_of(const Numbers& numbers) {
    return std::sqrt(std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.0L));
}

} // namespace splitpoint::workloads::small_chain
