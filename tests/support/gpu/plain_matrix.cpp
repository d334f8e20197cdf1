#include "tests/support/gpu/plain_matrix.hpp"

#include "kernels/api/numbers.hpp"

namespace splitpoint::testing {

PlainMatrix PlainMatrix::load(kernels::Precision precision, kernels::HostMatrix from, std::int64_t rows,
                              std::int64_t columns, const Selection& selected) {
    PlainMatrix matrix(rows, columns);
    kernels::with_number_type(precision, [&]<class T>(T) {
        for (std::int64_t column = 0; column < columns; ++column) {
            for (std::int64_t row = 0; row < rows; ++row) {
                if (!selected || selected(row, column)) {
                    matrix(row, column) = reinterpret_cast<const T*>(from.data)[column * from.stride + row];
                }
            }
        }
    });
    return matrix;
}

PlainMatrix PlainMatrix::identity(std::int64_t order) {
    PlainMatrix matrix(order, order);
    for (std::int64_t index = 0; index < order; ++index) {
        matrix(index, index) = 1;
    }
    return matrix;
}

void PlainMatrix::store(kernels::Precision precision, kernels::HostMatrix to,
                        const Selection& selected) const {
    kernels::with_number_type(precision, [&]<class T>(T) {
        for (std::int64_t column = 0; column < columns; ++column) {
            for (std::int64_t row = 0; row < rows; ++row) {
                if (const Number value = (*this)(row, column); !selected || selected(row, column)) {
                    reinterpret_cast<T*>(to.data)[column * to.stride + row] =
                        kernels::Scalar(value.real(), value.imag()).as<T>();
                }
            }
        }
    });
}

PlainMatrix PlainMatrix::transposed(bool conjugated) const {
    PlainMatrix other(columns, rows);
    for (std::int64_t column = 0; column < columns; ++column) {
        for (std::int64_t row = 0; row < rows; ++row) {
            other(column, row) = conjugated ? std::conj((*this)(row, column)) : (*this)(row, column);
        }
    }
    return other;
}

void PlainMatrix::swap_rows(std::int64_t one, std::int64_t other) {
    for (std::int64_t column = 0; column < columns; ++column) {
        std::swap((*this)(one, column), (*this)(other, column));
    }
}

void PlainMatrix::scale(std::int64_t column, Number factor, std::int64_t first_row) {
    for (std::int64_t row = first_row; row < rows; ++row) {
        (*this)(row, column) *= factor;
    }
}

void PlainMatrix::subtract(std::int64_t column, Number factor, const PlainMatrix& from, std::int64_t source,
                           std::int64_t first_row) {
    for (std::int64_t row = first_row; row < rows; ++row) {
        (*this)(row, column) -= factor * from(row, source);
    }
}

Number PlainMatrix::dot(std::int64_t one, std::int64_t other, std::int64_t first_row) const {
    Number sum = 0;
    for (std::int64_t row = first_row; row < rows; ++row) {
        sum += std::conj((*this)(row, one)) * (*this)(row, other);
    }
    return sum;
}

PlainMatrix::Selection triangle(bool upper) {
    return [upper](std::int64_t row, std::int64_t column) { return upper ? row <= column : row >= column; };
}

} // namespace splitpoint::testing
