#pragma once

#include "kernels/api/numbers.hpp"
#include "tests/support/gpu/plain_matrix.hpp"

#include <splitpoint.h>

#include <cmath>

namespace splitpoint::testing {

template <class T>
T number_as(Number number) {
    if constexpr (kernels::is_real_number<T>) {
        return static_cast<T>(number.real());
    } else {
        return T(number);
    }
}

/// A matrix as a program keeps it. The gaps between its rows or columns hold NaN, as do the elements that are
/// not `selected`.
template <class T>
class Operand {
public:
    Operand(int layout, const PlainMatrix& matrix, const PlainMatrix::Selection& selected = {})
        : row_major_(layout == SPLITPOINT_ROW_MAJOR), rows_(matrix.rows), columns_(matrix.columns),
          stride_((row_major_ ? columns_ : rows_) + 3),
          elements_(stride_ * (row_major_ ? rows_ : columns_), number_as<T>(NAN)) {
        for (std::int64_t row = 0; row < rows_; ++row) {
            for (std::int64_t column = 0; column < columns_; ++column) {
                if (!selected || selected(row, column)) {
                    elements_[place_of(row, column)] = number_as<T>(matrix(row, column));
                }
            }
        }
        gaps_ = count_gaps();
    }

    T* data() { return elements_.data(); }
    int stride() const { return static_cast<int>(stride_); }

    /// Elements that are not `selected` are 0. All are NaN if a gap has been filled.
    PlainMatrix read(const PlainMatrix::Selection& selected = {}) const {
        const bool is_spoiled = count_gaps() != gaps_;
        PlainMatrix matrix(rows_, columns_);
        for (std::int64_t row = 0; row < rows_; ++row) {
            for (std::int64_t column = 0; column < columns_; ++column) {
                if (!selected || selected(row, column)) {
                    matrix(row, column) = is_spoiled ? NAN : Number(elements_[place_of(row, column)]);
                }
            }
        }
        return matrix;
    }

private:
    std::int64_t place_of(std::int64_t row, std::int64_t column) const {
        return row_major_ ? row * stride_ + column : column * stride_ + row;
    }

    std::int64_t count_gaps() const {
        return std::ranges::count_if(elements_, [](T element) { return std::isnan(std::real(element)); });
    }

    bool row_major_;
    std::int64_t rows_;
    std::int64_t columns_;
    std::int64_t stride_;
    std::vector<T> elements_;
    std::int64_t gaps_ = 0;
};

} // namespace splitpoint::testing
