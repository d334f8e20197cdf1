#pragma once

#include "engine/library/call.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/gpu/plain_matrix.hpp"

namespace splitpoint::testing {

/// A caller's matrix, in a random layout, with NaN between its lines.
class Held {
public:
    /// Elements that are not `selected` are NaN too.
    Held(Dice& dice, kernels::Precision precision, const PlainMatrix& values,
         const PlainMatrix::Selection& selected = {});

    /// For a result: all NaN.
    Held(Dice& dice, kernels::Precision precision, std::int64_t rows, std::int64_t columns);

    offload::Matrix matrix() { return {memory_.data(), stride_, row_major_}; }
    const std::vector<std::byte>& bytes() const { return memory_; }

    /// Elements that are not `selected` are 0.
    PlainMatrix values(const PlainMatrix::Selection& selected = {});

    /// How many elements of its memory are not NaN.
    std::int64_t numbers();

private:
    kernels::Precision precision_;
    std::int64_t rows_;
    std::int64_t columns_;
    bool row_major_;
    std::int64_t stride_;
    std::vector<std::byte> memory_;
};

/// Values that every precision holds exactly.
PlainMatrix random_matrix(Dice& dice, kernels::Precision precision, std::int64_t rows, std::int64_t columns);

/// With `weight` added to its diagonal.
PlainMatrix heavier(PlainMatrix matrix, double weight);

/// Elements that are not `selected` become 0.
PlainMatrix only(PlainMatrix matrix, const PlainMatrix::Selection& selected);

PlainMatrix operator*(const PlainMatrix& a, const PlainMatrix& b);
PlainMatrix operator*(Number factor, PlainMatrix matrix);
PlainMatrix operator+(PlainMatrix a, const PlainMatrix& b);

/// The greatest difference, over 1 or the greatest expected element. Infinite for NaN or another shape.
double distance(const PlainMatrix& found, const PlainMatrix& expected);

} // namespace splitpoint::testing
