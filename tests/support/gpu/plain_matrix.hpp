#pragma once

#include "kernels/api/gemm.hpp"

#include <complex>
#include <functional>
#include <vector>

namespace splitpoint::testing {

using Number = std::complex<double>;

/// A column-major matrix in the widest type, on which the serial references work whatever the precision.
class PlainMatrix {
public:
    using Selection = std::function<bool(std::int64_t row, std::int64_t column)>;

    PlainMatrix(std::int64_t height, std::int64_t width)
        : rows(height), columns(width), elements_(height * width) {}

    /// Elements that are not `selected` are not read, and are 0.
    static PlainMatrix load(kernels::Precision precision, kernels::HostMatrix from, std::int64_t rows,
                            std::int64_t columns, const Selection& selected = {});
    static PlainMatrix identity(std::int64_t order);

    void store(kernels::Precision precision, kernels::HostMatrix to, const Selection& selected = {}) const;

    Number& operator()(std::int64_t row, std::int64_t column) { return elements_[column * rows + row]; }
    Number operator()(std::int64_t row, std::int64_t column) const { return elements_[column * rows + row]; }

    PlainMatrix transposed(bool conjugated) const;
    void swap_rows(std::int64_t one, std::int64_t other);
    void scale(std::int64_t column, Number factor, std::int64_t first_row = 0);

    /// Takes `factor` times the column `source` of `from` off a column, from `first_row` down.
    void subtract(std::int64_t column, Number factor, const PlainMatrix& from, std::int64_t source,
                  std::int64_t first_row = 0);

    /// Of the conjugate of one column with another, from `first_row` down.
    Number dot(std::int64_t one, std::int64_t other, std::int64_t first_row = 0) const;

    std::int64_t rows;
    std::int64_t columns;

private:
    std::vector<Number> elements_;
};

/// With the diagonal.
PlainMatrix::Selection triangle(bool upper);

} // namespace splitpoint::testing
