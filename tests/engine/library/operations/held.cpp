#include "tests/engine/library/operations/held.hpp"

namespace splitpoint::testing {
namespace {

void for_each_element(const PlainMatrix& matrix,
                      const std::function<void(std::int64_t, std::int64_t)>& visit) {
    for (std::int64_t column = 0; column < matrix.columns; ++column) {
        for (std::int64_t row = 0; row < matrix.rows; ++row) {
            visit(row, column);
        }
    }
}

} // namespace

Held::Held(Dice& dice, kernels::Precision precision, std::int64_t rows, std::int64_t columns)
    : precision_(precision), rows_(rows), columns_(columns), row_major_(dice.flip()),
      stride_((row_major_ ? columns : rows) + dice.between(0, 3)),
      memory_(stride_ * (row_major_ ? rows : columns) * element_bytes(precision), std::byte{0xFF}) {}

Held::Held(Dice& dice, kernels::Precision precision, const PlainMatrix& values,
           const PlainMatrix::Selection& selected)
    : Held(dice, precision, values.rows, values.columns) {
    (row_major_ ? values.transposed(false) : values)
        .store(precision, {memory_.data(), stride_}, [&](std::int64_t one, std::int64_t other) {
            return !selected || (row_major_ ? selected(other, one) : selected(one, other));
        });
}

PlainMatrix Held::values(const PlainMatrix::Selection& selected) {
    const kernels::HostMatrix host{memory_.data(), stride_};
    const PlainMatrix all = row_major_
                                ? PlainMatrix::load(precision_, host, columns_, rows_).transposed(false)
                                : PlainMatrix::load(precision_, host, rows_, columns_);
    return selected ? only(all, selected) : all;
}

std::int64_t Held::numbers() {
    const PlainMatrix all =
        PlainMatrix::load(precision_, {memory_.data(), stride_}, stride_, row_major_ ? rows_ : columns_);
    std::int64_t count = 0;
    for_each_element(all,
                     [&](auto row, auto column) { count += std::isnan(all(row, column).real()) ? 0 : 1; });
    return count;
}

PlainMatrix random_matrix(Dice& dice, kernels::Precision precision, std::int64_t rows, std::int64_t columns) {
    PlainMatrix matrix(rows, columns);
    const auto part = [&] { return static_cast<double>(dice.between(-4096, 4096)) / 4096; };
    for_each_element(matrix, [&](auto row, auto column) {
        matrix(row, column) = {part(), is_complex(precision) ? part() : 0};
    });
    return matrix;
}

PlainMatrix heavier(PlainMatrix matrix, double weight) {
    for (std::int64_t place = 0; place < std::min(matrix.rows, matrix.columns); ++place) {
        matrix(place, place) += weight;
    }
    return matrix;
}

PlainMatrix only(PlainMatrix matrix, const PlainMatrix::Selection& selected) {
    for_each_element(matrix, [&](auto row, auto column) {
        matrix(row, column) = selected(row, column) ? matrix(row, column) : 0;
    });
    return matrix;
}

PlainMatrix operator*(const PlainMatrix& a, const PlainMatrix& b) {
    PlainMatrix product(a.rows, b.columns);
    for_each_element(b, [&](auto term, auto column) { product.subtract(column, -b(term, column), a, term); });
    return product;
}

PlainMatrix operator*(Number factor, PlainMatrix matrix) {
    for_each_element(matrix, [&](auto row, auto column) { matrix(row, column) *= factor; });
    return matrix;
}

PlainMatrix operator+(PlainMatrix a, const PlainMatrix& b) {
    for_each_element(a, [&](auto row, auto column) { a(row, column) += b(row, column); });
    return a;
}

double distance(const PlainMatrix& found, const PlainMatrix& expected) {
    if (found.rows != expected.rows || found.columns != expected.columns) {
        return HUGE_VAL;
    }
    double difference = 0;
    double scale = 1;
    for_each_element(found, [&](auto row, auto column) {
        const double own = std::abs(found(row, column) - expected(row, column));
        difference = std::max(difference, std::isnan(own) ? HUGE_VAL : own);
        scale = std::max(scale, std::abs(expected(row, column)));
    });
    return difference / scale;
}

} // namespace splitpoint::testing
